package dev.siltstone.format.sort;

import dev.siltstone.Fanout;
import dev.siltstone.format.Bytes;
import dev.siltstone.format.buffer.BufferRange;
import dev.siltstone.format.buffer.ColumnBuffer;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.schema.LeafColumn;
import java.util.List;

/**
 * A column's first rows, with where each starts, so that they can be copied in any order. Dense, because every value of
 * a sort passes through it.
 */
final class RandomAccessColumn {
    private static final int[] NONE = {};
    private static final int TWO_WORDS = 2 * Long.BYTES;
    private static final int SHORT_VALUE_BYTES = 2 * TWO_WORDS;

    final ColumnBuffer column;

    /** Empty unless the leaf repeats. */
    private final int[] levelStarts;

    /** Empty if every row has one value of one width. */
    private final int[] valueStarts;

    private final int width;
    private final boolean hasEveryValue;

    RandomAccessColumn(ColumnBuffer column, int rows) {
        this.column = column;
        width = commonWidth(column, rows);
        boolean repeats = column.leaf.isRepeated();
        boolean even = width != LeafColumn.VARIABLE_WIDTH;
        levelStarts = repeats ? new int[rows + 1] : NONE;
        valueStarts = even ? NONE : new int[rows + 1];
        byte[] definitions = column.definitions.array;
        byte[] values = column.values.array;
        int present = column.leaf.maxDefinition();
        boolean noneEmpty = true;
        for (int row = 0, level = 0, offset = 0; !even && row < rows; row++) {
            do {
                offset += definitions[level++] == present
                        ? ColumnBuffer.lengthAt(values, offset, column.leaf.width())
                        : 0;
            } while (repeats && level < column.definitions.size && column.repetitions.array[level] != 0);
            valueStarts[row + 1] = offset;
            if (repeats) {
                levelStarts[row + 1] = level;
            }
            noneEmpty &= offset > valueStarts[row];
        }
        hasEveryValue = noneEmpty && !repeats;
    }

    /** The bytes that each row takes, if each has one value and all are of one length, as ids and times often are. */
    private static int commonWidth(ColumnBuffer column, int rows) {
        int width = column.leaf.width();
        if (column.leaf.isRepeated()
                || column.nextRangeByLevels(BufferRange.START, rows).values() < Math.max(1, rows)) {
            return LeafColumn.VARIABLE_WIDTH;
        }
        if (width != LeafColumn.VARIABLE_WIDTH) {
            return width;
        }
        byte[] values = column.values.array;
        int first = ColumnBuffer.lengthAt(values, 0, width);
        for (int row = 1; row < rows; row++) {
            if (ColumnBuffer.lengthAt(values, row * first, width) != first) {
                return LeafColumn.VARIABLE_WIDTH;
            }
        }
        return first;
    }

    /** Valid until rows are added to the buffer or dropped from it. */
    static List<RandomAccessColumn> allOf(RowBuffer buffer, Fanout fanout) {
        int rows = buffer.rows();
        return fanout.map(buffer.columns(), ColumnBuffer::size, column -> new RandomAccessColumn(column, rows));
    }

    /** Where the row's values start, and those of the row before it end. */
    int start(int row) {
        return valueStarts.length == 0 ? row * width : valueStarts[row];
    }

    /** Appends the rows that a range of the list names. */
    void copy(int[] rows, int from, int to, ColumnBuffer into) {
        copyLevels(rows, from, to, into);
        if (valueStarts.length == 0 && (width == Long.BYTES || width == Integer.BYTES)) {
            copyNumbers(rows, from, to, into.values);
        } else {
            copyValues(rows, from, to, into.values);
        }
        into.rows += to - from;
    }

    private void copyLevels(int[] rows, int from, int to, ColumnBuffer into) {
        byte[] definitions = column.definitions.array;
        if (hasEveryValue) {
            into.definitions.addRepeated(column.leaf.maxDefinition(), to - from);
            return;
        }
        if (column.leaf.isRepeated()) {
            for (int i = from; i < to; i++) {
                int first = levelStarts[rows[i]];
                int levels = levelStarts[rows[i] + 1] - first;
                into.repetitions.add(column.repetitions.array, first, levels);
                into.definitions.add(definitions, first, levels);
            }
            return;
        }
        int shift = into.definitions.extend(to - from) - from;
        byte[] copies = into.definitions.array;
        for (int i = from; i < to; i++) {
            copies[shift + i] = definitions[rows[i]];
        }
    }

    private void copyNumbers(int[] rows, int from, int to, Bytes into) {
        byte[] values = column.values.array;
        int offset = into.extend((to - from) * width);
        if (width == Long.BYTES) {
            for (int i = from; i < to; i++, offset += Long.BYTES) {
                Bytes.setLong(into.array, offset, Bytes.longAt(values, rows[i] * Long.BYTES));
            }
        } else {
            for (int i = from; i < to; i++, offset += Integer.BYTES) {
                Bytes.setInt(into.array, offset, Bytes.intAt(values, rows[i] * Integer.BYTES));
            }
        }
    }

    private void copyValues(int[] rows, int from, int to, Bytes into) {
        int total = valueStarts.length == 0 ? (to - from) * width : 0;
        for (int i = from; valueStarts.length > 0 && i < to; i++) {
            total += valueStarts[rows[i] + 1] - valueStarts[rows[i]];
        }
        byte[] values = column.values.array;
        int offset = into.extend(total);
        byte[] copies = into.array;
        int lastStart = values.length - SHORT_VALUE_BYTES;
        int lastOffset = copies.length - SHORT_VALUE_BYTES;
        for (int i = from; i < to; i++) {
            int start = start(rows[i]);
            int length = start(rows[i] + 1) - start;
            // Copying a few words is faster than a call. The next value overwrites any excess.
            if (length <= SHORT_VALUE_BYTES && start <= lastStart && offset <= lastOffset) {
                copyTwoWords(values, start, copies, offset);
                if (length > TWO_WORDS) {
                    copyTwoWords(values, start + TWO_WORDS, copies, offset + TWO_WORDS);
                }
            } else {
                System.arraycopy(values, start, copies, offset, length);
            }
            offset += length;
        }
    }

    private static void copyTwoWords(byte[] from, int start, byte[] into, int offset) {
        Bytes.setLong(into, offset, Bytes.longAt(from, start));
        Bytes.setLong(into, offset + Long.BYTES, Bytes.longAt(from, start + Long.BYTES));
    }
}
