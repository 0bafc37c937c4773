package dev.siltstone.format.read;

import dev.siltstone.Fanout;
import dev.siltstone.format.RejectedFileException;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.buffer.ColumnChecksum;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.buffer.RowStream;
import dev.siltstone.format.schema.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads the rows of several files under one schema that fits them all, with the columns in parallel. Only a few
 * megabytes of files are open at a time, and a batch has a bounded number of bytes however well the files are
 * compressed.
 */
public final class RowReader implements RowStream {
    private static final int WINDOW_BYTES = 4 << 20;
    private static final int QUEUED_BYTES = 16 << 20;
    private static final int BATCH_BYTES = 32 << 20;
    private static final int MAX_BATCH_ROWS = 1 << 17;

    private final Deque<SourceFile> waiting;
    private final Deque<ColumnReader.OpenRowGroup> opened = new ArrayDeque<>();
    private final FooterReader footers;
    private final Fanout fanout;
    private final ReadLimits limits;
    private final RowBuffer buffer;
    private final List<ColumnReader> readers;
    private int batchRows = ColumnChunkReader.BATCH;

    private RowReader(List<SourceFile> sources, Schema schema, FooterReader footers, Fanout fanout, ReadLimits limits) {
        this.limits = limits;
        waiting = new ArrayDeque<>(sources);
        this.footers = footers;
        this.fanout = fanout;
        buffer = new RowBuffer(schema);
        readers = buffer.columns().stream()
                .map(column -> new ColumnReader(column, schema))
                .toList();
    }

    public static RowReader ofInputs(List<SourceFile> sources, Schema schema, FooterReader footers, Fanout fanout) {
        return new RowReader(sources, schema, footers, fanout, new ReadLimits(/* enforced= */ true));
    }

    /** No limits apply. The writer bounds its outputs, and they may compress better than an input is allowed to. */
    public static RowReader ofOutputs(List<SourceFile> outputs, Schema schema, FooterReader footers, Fanout fanout) {
        return new RowReader(outputs, schema, footers, fanout, new ReadLimits(/* enforced= */ false));
    }

    @Override
    public RowBuffer buffer() {
        return buffer;
    }

    @Override
    public boolean readBatch() {
        while (readers.stream().allMatch(ColumnReader::isDrained)) {
            if (!opened.isEmpty()) {
                queueGroups();
            } else if (!waiting.isEmpty()) {
                openWindow();
            } else {
                return false;
            }
        }
        limits.startBatch();
        int before = buffer.rows();
        int goal = before + batchRows;
        fanout.forEach(
                readers,
                ColumnReader::lastGrowth,
                reader -> reader.fill(goal, Math.max(1, BATCH_BYTES / readers.size())));
        // The column with the largest values sets the pace, so that the others never get far ahead of it.
        batchRows = Math.min(MAX_BATCH_ROWS, 2 * (buffer.rows() - before));
        return true;
    }

    /** Passes the remaining rows to the observer, a batch at a time, and returns their number. */
    public long readToEnd(Consumer<RowBuffer> observer) {
        long rows = 0;
        while (readBatch()) {
            observer.accept(buffer);
            rows += buffer.rows();
            buffer.dropRows(fanout);
        }
        return rows;
    }

    /** For each leaf, the checksum of all that has been read. */
    public List<ColumnChecksum> checksums() {
        return readers.stream().map(ColumnReader::checksum).toList();
    }

    private void openWindow() {
        List<SourceFile> window = new ArrayList<>();
        for (long bytes = 0; bytes < WINDOW_BYTES && !waiting.isEmpty(); ) {
            bytes += waiting.getFirst().length();
            window.add(waiting.removeFirst());
        }
        fanout.map(window, this::open).forEach(opened::addAll);
    }

    /** Large groups go one at a time, or each column could be in a different one, with a huge page open. */
    private void queueGroups() {
        List<ColumnReader.OpenRowGroup> groups = new ArrayList<>();
        double bytes = 0;
        while (!opened.isEmpty()) {
            bytes += opened.getFirst().group().uncompressedBytes();
            if (bytes > QUEUED_BYTES && !groups.isEmpty()) {
                break;
            }
            groups.add(opened.removeFirst());
        }
        readers.forEach(reader -> reader.queue(groups));
    }

    private List<ColumnReader.OpenRowGroup> open(SourceFile source) {
        SourceFileInput file = new SourceFileInput(source, WINDOW_BYTES);
        Footer footer = footers.read(file);
        ReadLimits.FileUsage usage = RejectedFileException.whileReading(
                source.name(), "its footer", () -> limits.accountFor(source, footer));
        List<ColumnReader.OpenRowGroup> groups = new ArrayList<>();
        long firstRow = source.firstRow();
        for (Footer.RowGroup group : footer.rowGroups()) {
            groups.add(new ColumnReader.OpenRowGroup(
                    file, footer, group, firstRow, usage.forRowGroup(), new LevelValidator.Siblings()));
            firstRow += group.rows();
        }
        return groups;
    }
}
