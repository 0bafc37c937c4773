package dev.siltstone.format.sort;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.buffer.RowStream;
import dev.siltstone.format.buffer.UnorderedRowChecksum;
import dev.siltstone.format.schema.Schema;
import java.util.function.IntToLongFunction;

/** The sort columns of as many unsorted rows as are wanted and fit in memory: all of them, or a half, a quarter and so on. */
final class SortColumnSample {
    /** The memory that ranking a row takes, in addition to its values. */
    private static final int ROW_BYTES = 48;

    private RowBuffer rows;

    /** Each sampled row's position among all the unsorted rows. */
    private Bytes positions = new Bytes();

    /** A row is taken if the hash of its position has none of these bits. */
    private long mask;

    SortColumnSample(UnsortedRows unsorted, Schema columns, long memory, int maxRows) {
        rows = new RowBuffer(columns);
        while (unsorted.rows() / (mask + 1) > Math.max(2, Math.min(maxRows, memory / ROW_BYTES))) {
            mask = mask << 1 | 1;
        }
        RowStream stream = unsorted.reader().apply(columns);
        for (long read = 0; stream.readBatch(); stream.buffer().dropRows()) {
            long first = read;
            read += stream.buffer().rows();
            take(stream.buffer(), row -> first + row);
            while (rows.size() > memory && rows.rows() > 2) {
                halve();
            }
        }
    }

    boolean isWhole() {
        return mask == 0;
    }

    /** At least two rows, so that they can always be divided. */
    RowBuffer rows() {
        return rows;
    }

    long position(int row) {
        return Bytes.longAt(positions.array, row * Long.BYTES);
    }

    private void halve() {
        RowBuffer all = rows;
        byte[] places = positions.array;
        rows = all.emptyCopy();
        positions = new Bytes();
        mask = mask << 1 | 1;
        take(all, row -> Bytes.longAt(places, row * Long.BYTES));
    }

    private void take(RowBuffer from, IntToLongFunction positionOf) {
        int offered = from.rows();
        int[] taken = new int[offered];
        int count = 0;
        for (int row = 0; row < offered; row++) {
            long position = positionOf.applyAsLong(row);
            if (position < 2 || (UnorderedRowChecksum.scramble(position) & mask) == 0) {
                taken[count++] = row;
                positions.addLong(position);
            }
        }
        for (int leaf = 0; leaf < from.columns().size(); leaf++) {
            new RandomAccessColumn(from.columns().get(leaf), offered)
                    .copy(taken, 0, count, rows.columns().get(leaf));
        }
    }
}
