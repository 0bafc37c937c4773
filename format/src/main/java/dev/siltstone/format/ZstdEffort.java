package dev.siltstone.format;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.util.EnumSet;

/**
 * How hard zstd looks for repeats, from the fastest setting to the slowest. On ids, amounts and times a short search is
 * both faster and smaller, since it ignores accidental matches, so the setting is chosen from a sample.
 */
public enum ZstdEffort {
    /** Finds only long repeats that lie close together. On random keys it is over twice as fast as the next. */
    MINIMAL(1, 6, 7, 0),
    FAST(1, 0, 0, 0.06),
    /** Also finds the short repeats, such as the leading zeros of amounts, that otherwise need the next. */
    SHORT_MATCHES(1, 14, 5, 0.02),
    STRONG(3, 0, 0, 0.04);

    /** The parameters of zstd. With 0, the level decides. */
    public final int level;

    public final int hashLog;
    public final int minMatch;

    /** The share of the bytes that it must save to be chosen over a faster setting. */
    private final double minSaving;

    ZstdEffort(int level, int hashLog, int minMatch, double minSaving) {
        this.level = level;
        this.hashLog = hashLog;
        this.minMatch = minMatch;
        this.minSaving = minSaving;
    }

    /** The setting, up to the strongest allowed, that suits bytes like these. */
    public static ZstdEffort choose(byte[] sample, int offset, int length, ZstdEffort strongest) {
        byte[] compressed = new byte[Math.toIntExact(Zstd.compressBound(length))];
        ZstdEffort chosen = MINIMAL;
        double size = Double.POSITIVE_INFINITY;
        try (ZstdCompressCtx context = new ZstdCompressCtx()) {
            for (ZstdEffort effort : EnumSet.range(MINIMAL, strongest)) {
                int tried = effort.compress(context, sample, offset, length, compressed);
                if (tried < (1 - effort.minSaving) * size) {
                    chosen = effort;
                    size = tried;
                }
            }
        }
        return chosen;
    }

    /** Returns the compressed length. */
    public int compress(ZstdCompressCtx context, byte[] plain, int offset, int length, byte[] compressed) {
        return context.setLevel(level)
                .setHashLog(hashLog)
                .setMinMatch(minMatch)
                .compressByteArray(compressed, 0, compressed.length, plain, offset, length);
    }
}
