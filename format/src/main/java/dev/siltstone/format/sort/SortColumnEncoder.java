package dev.siltstone.format.sort;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.schema.LeafColumn;
import dev.siltstone.format.schema.ValueOrder;

/**
 * Encodes each value of a sort column as a sequence of longs, called words, that compare as the values do. Nulls come
 * first and NaNs last. As in SQL, all NaNs are equal, and so are the two zeros.
 */
final class SortColumnEncoder {
    /** A word of text holds seven of its bytes. The eighth byte says how many bytes were left. */
    private static final int TEXT_BYTES_PER_WORD = 7;

    private final RandomAccessColumn rows;
    private final ValueOrder order;
    private final byte[] values;
    private final byte[] definitions;
    private final int present;
    private final int prefix;

    SortColumnEncoder(RandomAccessColumn rows) {
        this.rows = rows;
        LeafColumn leaf = rows.column.leaf;
        order = ValueOrder.of(leaf).orElseThrow();
        values = rows.column.values.array;
        definitions = rows.column.definitions.array;
        present = leaf.maxDefinition();
        prefix = leaf.width() == LeafColumn.VARIABLE_WIDTH ? Integer.BYTES : 0;
    }

    boolean isNull(int row) {
        return definitions[row] != present;
    }

    /** Decides most comparisons. Rows for which it is equal may yet differ. */
    long firstWord(int row) {
        return isNull(row) ? Long.MIN_VALUE : word(row, 0);
    }

    /** The row must not be null, and {@link #continues} must be true for its previous word. */
    long word(int row, int depth) {
        int start = rows.start(row) + prefix;
        int length = rows.start(row + 1) - start;
        return switch (order) {
            case SIGNED, UNSIGNED -> order.rank(values, start, length);
            case FLOATING -> floating(start, length);
            case BYTEWISE -> text(start + depth * TEXT_BYTES_PER_WORD, length - depth * TEXT_BYTES_PER_WORD);
            case DECIMAL -> decimal(start, length, depth);
        };
    }

    /** Whether values that have this word in common may yet differ. */
    boolean continues(long word) {
        return (order == ValueOrder.BYTEWISE || order == ValueOrder.DECIMAL) && (word & 0xFF) > TEXT_BYTES_PER_WORD;
    }

    int compare(int row, SortColumnEncoder other, int otherRow) {
        if (isNull(row) || other.isNull(otherRow)) {
            return Boolean.compare(other.isNull(otherRow), isNull(row));
        }
        for (int depth = 0; ; depth++) {
            long word = word(row, depth);
            long otherWord = other.word(otherRow, depth);
            if (word != otherWord || !continues(word)) {
                return Long.compare(word, otherWord);
            }
        }
    }

    private long floating(int start, int length) {
        long bits = ValueOrder.topAligned(values, start, length);
        long magnitude = bits & Long.MAX_VALUE;
        if (magnitude > ValueOrder.infinity(length)) {
            return Long.MAX_VALUE;
        }
        return bits < 0 ? -magnitude : magnitude;
    }

    private long text(int start, int length) {
        long letters =
                length == 0 ? 0 : Long.reverseBytes(Bytes.wordAt(values, start, Math.min(length, TEXT_BYTES_PER_WORD)));
        return (letters | Math.min(length, TEXT_BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE;
    }

    /** A short number is its own word. A long one has a word for its sign and length, and then reads as text. */
    private long decimal(int first, int stored, int depth) {
        int start = first;
        int length = stored;
        for (; length > 1 && values[start] == values[start + 1] >> 7; length--) {
            start++;
        }
        if (depth > 0) {
            return text(start + (depth - 1) * TEXT_BYTES_PER_WORD, length - (depth - 1) * TEXT_BYTES_PER_WORD);
        }
        if (length >= TEXT_BYTES_PER_WORD) {
            long size = (1L << 48) + length;
            return (values[start] < 0 ? -size : size) << Byte.SIZE | (TEXT_BYTES_PER_WORD + 1);
        }
        return length == 0
                ? 0
                : Long.reverseBytes(Bytes.wordAt(values, start, length))
                        >> (Long.SIZE - Byte.SIZE * length)
                        << Byte.SIZE;
    }
}
