package dev.siltstone.format.sort;

import dev.siltstone.Fanout;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.schema.Schema;
import dev.siltstone.format.write.RollingFileWriter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers sorted cells into the row groups and files that were planned for them. */
final class SortedRowWriter {
    /**
     * Ends a row group whose rows are far larger than the plan expected. The cell that is being added counts twice,
     * since its unsorted rows are in memory too.
     */
    private static final long MAX_GROUP_BYTES = 128 << 20;

    private final RollingFileWriter writer;
    private final Fanout fanout;
    private final RowBuffer group;

    /** The planned position of the row group that is being gathered. */
    private long groupStart;

    SortedRowWriter(Schema schema, RollingFileWriter writer, Fanout fanout) {
        this.writer = writer;
        this.fanout = fanout;
        group = new RowBuffer(schema);
    }

    /** Adds the rows that a range of the order names. They are all of a cell within one row group. */
    void add(CurveCell cell, List<RandomAccessColumn> columns, int[] order, int from, int to) throws IOException {
        long bytes =
                columns.stream().mapToLong(indexed -> indexed.column.size()).sum() * (to - from) / order.length;
        if (cell.from() != groupStart || group.size() + 2 * bytes > MAX_GROUP_BYTES) {
            endGroup();
        }
        RowGroupPlan plan = cell.plan();
        if (plan.approximate() && cell.from() / plan.fileRows() != groupStart / plan.fileRows()) {
            writer.endFile();
        }
        groupStart = cell.from();
        fanout.forEach(
                IntStream.range(0, columns.size()).boxed().toList(),
                leaf -> columns.get(leaf).column.size(),
                leaf -> columns.get(leaf).copy(order, from, to, group.columns().get(leaf)));
    }

    void endGroup() throws IOException {
        if (group.rows() > 0) {
            writer.write(group);
        }
    }
}
