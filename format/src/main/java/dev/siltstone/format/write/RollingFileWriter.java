package dev.siltstone.format.write;

import dev.siltstone.Fanout;
import dev.siltstone.format.ScratchFiles;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.bloom.BloomFilterFactory;
import dev.siltstone.format.buffer.BufferRange;
import dev.siltstone.format.buffer.ColumnBuffer;
import dev.siltstone.format.buffer.RowBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to as many files as the limits on size and rows call for. A row group is encoded before it is written,
 * and encoded again with fewer rows if it does not fit, so the size limit rests on no estimate.
 */
public final class RollingFileWriter implements AutoCloseable {
    /** A file this full is not worth topping up with a small row group. */
    private static final double FULL_SHARE = 0.9;

    /** A row group ends at either limit. The bytes are those of the decoded rows in memory. */
    private static final int ROW_GROUP_BYTES = 64 << 20;

    private static final int ROW_GROUP_ROWS = 1 << 20;

    private final OutputFileSpec spec;
    private final WriteOptions options;
    private final ScratchFiles scratch;
    private final Fanout fanout;
    private final BloomFilterFactory blooms;
    private final List<ColumnChunkEncoder.Compressors> compressors;
    private final List<WrittenFile> outputs = new ArrayList<>();
    private @Nullable ParquetFileWriter open;
    private long rowsFinished;
    /** Avoids encoding a whole buffer for each file when the target size is small. */
    private long rowsWorthTrying = Integer.MAX_VALUE;

    public RollingFileWriter(OutputFileSpec spec, WriteOptions options, ScratchFiles scratch, Fanout fanout) {
        this.spec = spec;
        this.options = options;
        this.scratch = scratch;
        this.fanout = fanout;
        blooms = new BloomFilterFactory(spec.schema(), options.blooms());
        compressors = spec.schema().leaves().stream()
                .map(leaf -> new ColumnChunkEncoder.Compressors(options.codec()))
                .toList();
    }

    public static boolean fillsRowGroup(RowBuffer buffer) {
        return buffer.size() >= ROW_GROUP_BYTES || buffer.rows() >= ROW_GROUP_ROWS;
    }

    /** About how many row groups these rows make when each is written as soon as it is full. */
    public static long rowGroupsFor(long rows, double rowBytes) {
        return (long) Math.ceil((double) rows * Math.max(rowBytes / ROW_GROUP_BYTES, 1.0 / ROW_GROUP_ROWS));
    }

    /** Writes the buffer's rows, as one row group if the limits allow, and drops them from it. */
    public void write(RowBuffer buffer) throws IOException {
        write(buffer, () -> {});
    }

    /** The same. If there are rows, the observer reads them once, while the first row group goes to the disk. */
    public void write(RowBuffer buffer, Runnable observer) throws IOException {
        List<BufferRange> written = Collections.nCopies(buffer.columns().size(), BufferRange.START);
        for (int left = buffer.rows(); left > 0; ) {
            ParquetFileWriter file = openFile();
            int tried = (int) Math.min(Math.min(left, rowsWorthTrying), options.maxRows() - file.rows());
            List<EncodedColumnChunk> group = encodeToFit(buffer, written, tried, file);
            if (group.isEmpty()) {
                finishFile();
                continue;
            }
            int rows = group.get(0).range().rows();
            if (rows == rowsWorthTrying || (rows < tried && file.rows() == 0)) {
                rowsWorthTrying = 2L * rows;
            }
            store(group, file, left == buffer.rows() ? observer : () -> {});
            written = group.stream().map(EncodedColumnChunk::range).toList();
            left -= rows;
            if (file.rows() == options.maxRows()
                    || file.hasFullFooter()
                    || (rows < tried && file.maxBytes() >= FULL_SHARE * options.targetSize())) {
                finishFile();
            }
        }
        buffer.dropRows(fanout);
    }

    /** Whatever is written next starts a file. */
    public void endFile() throws IOException {
        if (open != null) {
            finishFile();
        }
    }

    /** At least one file, which is empty only if there were no rows at all. */
    public List<WrittenFile> finish() throws IOException {
        if (open != null || outputs.isEmpty()) {
            finishFile();
        }
        return outputs;
    }

    @Override
    public void close() throws IOException {
        if (open != null) {
            open.close();
        }
    }

    private void store(List<EncodedColumnChunk> group, ParquetFileWriter file, Runnable beside) throws IOException {
        try {
            fanout.forEach(List.of(() -> Uncheck.accept(file::write, group), beside), Runnable::run);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Empty if not one more row fits. A file with no rows takes one of any size. */
    private List<EncodedColumnChunk> encodeToFit(
            RowBuffer buffer, List<BufferRange> written, int maxRows, ParquetFileWriter file) {
        long room = options.targetSize() - file.maxBytes();
        int rows = maxRows;
        for (double margin = 0.98; ; margin *= 0.9) {
            List<EncodedColumnChunk> group = encode(buffer, written, rows);
            long size = ParquetFileWriter.maxBytes(group);
            if (size <= room || (rows == 1 && file.rows() == 0)) {
                return group;
            }
            if (rows == 1) {
                return List.of();
            }
            rows = (int) Math.max(1, margin * rows * room / size);
        }
    }

    private List<EncodedColumnChunk> encode(RowBuffer buffer, List<BufferRange> written, int rows) {
        List<ColumnBuffer> columns = buffer.columns();
        return fanout.map(
                IntStream.range(0, columns.size()).boxed().toList(),
                leaf -> columns.get(leaf).size(),
                leaf -> encode(leaf, columns.get(leaf), written.get(leaf), rows));
    }

    private EncodedColumnChunk encode(int leaf, ColumnBuffer column, BufferRange written, int rows) {
        EncodedColumnChunk chunk =
                ColumnChunkEncoder.encode(column, written, rows, spec.pageRows(), compressors.get(leaf));
        return chunk.withFilter(blooms.filter(leaf, column, chunk.range()));
    }

    private ParquetFileWriter openFile() throws IOException {
        if (open == null) {
            open = new ParquetFileWriter(scratch.newFile("parquet"), spec, rowsFinished, options.codec());
        }
        return open;
    }

    private void finishFile() throws IOException {
        WrittenFile file = openFile().finish();
        outputs.add(file);
        rowsFinished += file.rows();
        open = null;
    }
}
