package dev.siltstone.format.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.siltstone.format.Bytes;
import dev.siltstone.format.Codec;
import dev.siltstone.format.ZstdEffort;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses one column's pages of one kind: its values, or its dictionary ids. Closing it only frees native memory. */
final class PageCompressor implements AutoCloseable {
    private static final int MIN_SAMPLE_BYTES = 8 << 10;
    private static final int MAX_SAMPLE_BYTES = 64 << 10;

    /** Sampling costs as much as compressing several times its bytes, and a column changes slowly. */
    private static final int BYTES_BETWEEN_SAMPLES = 8 << 20;

    private final Codec codec;
    private @Nullable ZstdCompressCtx context;
    private ZstdEffort effort = ZstdEffort.STRONG;
    private long bytesUntilSample;

    PageCompressor(Codec codec) {
        this.codec = codec;
    }

    /** The result starts at offset 0 of a new array. */
    ByteBuffer compress(Bytes page) {
        return switch (codec) {
            case UNCOMPRESSED -> ByteBuffer.wrap(Arrays.copyOf(page.array, page.size));
            case ZSTD -> zstd(page);
            case SNAPPY -> ByteBuffer.wrap(Uncheck.get(() -> Snappy.rawCompress(page.array, page.size)));
            case GZIP -> ByteBuffer.wrap(Uncheck.get(() -> gzip(page)));
        };
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
            context = null;
        }
    }

    private ByteBuffer zstd(Bytes page) {
        if (page.size >= MIN_SAMPLE_BYTES && bytesUntilSample <= 0) {
            int length = Math.min(page.size, MAX_SAMPLE_BYTES);
            effort = ZstdEffort.choose(page.array, (page.size - length) / 2, length, ZstdEffort.STRONG);
            bytesUntilSample = BYTES_BETWEEN_SAMPLES;
        }
        bytesUntilSample -= page.size;
        if (context == null) {
            context = new ZstdCompressCtx();
        }
        byte[] compressed = new byte[Math.toIntExact(Zstd.compressBound(page.size))];
        int size = effort.compress(context, page.array, 0, page.size, compressed);
        // Trimming a huge value that hardly shrank would hold it twice, to free next to nothing.
        return ByteBuffer.wrap(size < compressed.length / 2 ? Arrays.copyOf(compressed, size) : compressed, 0, size);
    }

    private static byte[] gzip(Bytes page) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(page.array, 0, page.size);
        }
        return compressed.toByteArray();
    }
}
