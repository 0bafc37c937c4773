package dev.siltstone.format.buffer;

import dev.siltstone.Fanout;
import dev.siltstone.format.schema.Schema;
import java.util.List;

/** Rows on their way from a reader to a writer, column by column. Some columns may be ahead of the others. */
public record RowBuffer(List<ColumnBuffer> columns) {
    public RowBuffer(Schema schema) {
        this(schema.leaves().stream().map(ColumnBuffer::new).toList());
    }

    /** The number of complete rows, which every column has. */
    public int rows() {
        return columns.stream().mapToInt(column -> column.rows).min().orElseThrow();
    }

    public long size() {
        return columns.stream().mapToLong(ColumnBuffer::size).sum();
    }

    public RowBuffer emptyCopy() {
        return new RowBuffer(
                columns.stream().map(column -> new ColumnBuffer(column.leaf)).toList());
    }

    public void dropRows() {
        dropRows(Fanout.SERIAL);
    }

    public void dropRows(Fanout fanout) {
        int rows = rows();
        fanout.forEach(columns, column -> column.dropFirst(rows));
    }
}
