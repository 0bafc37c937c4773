package dev.siltstone.estimate;

import com.github.luben.zstd.Zstd;
import dev.siltstone.format.Codec;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** The shares of their bytes that files keep. It suits large files, in which footers and page headers count for little. */
record CompressionRatios(double merged, double archived) implements SizeModel {
    static final CompressionRatios NONE = new CompressionRatios(1, 1);

    /**
     * Pieces do not show what dictionaries and whole pages save. Merges of the benchmark's table wrote 0.66 to 1.0 of
     * its compressed pieces, depending on the inputs' codec.
     */
    private static final double REENCODED = 0.82;

    /** Compresses pieces of a file as they are stored, which costs far less than to fetch and merge it. */
    static CompressionRatios of(List<byte[]> pieces, Codec codec) {
        double merged = switch (codec) {
            case UNCOMPRESSED -> 1;
            // Like Snappy, the negative levels only look for repeats.
            case SNAPPY -> compressedShare(pieces, -1);
            case ZSTD, GZIP -> REENCODED * compressedShare(pieces, 3);
        };
        return new CompressionRatios(merged, archivedShare(pieces));
    }

    static double archivedShare(List<byte[]> pieces) {
        return compressedShare(pieces, 1);
    }

    @Override
    public double mergedBytes(double files, double bytes) {
        return bytes * merged;
    }

    @Override
    public long footerBytes() {
        return 0;
    }

    private static double compressedShare(List<byte[]> pieces, int level) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        pieces.forEach(all::writeBytes);
        return all.size() == 0 ? 1 : (double) Zstd.compress(all.toByteArray(), level).length / all.size();
    }
}
