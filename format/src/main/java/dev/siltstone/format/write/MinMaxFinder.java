package dev.siltstone.format.write;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.schema.LeafColumn;
import dev.siltstone.format.schema.ValueOrder;
import org.apache.parquet.io.api.Binary;

/** Finds the minimum and the maximum of some values. Numbers and text have loops of their own, being most of a merge. */
final class MinMaxFinder {
    private final byte[] values;
    private final int width;
    private final int prefix;
    private int min;
    private int max;

    /** There is at least one value between the offsets. */
    MinMaxFinder(ValueOrder order, int width, byte[] values, int from, int to) {
        this.values = values;
        this.width = width;
        prefix = width == LeafColumn.VARIABLE_WIDTH ? Integer.BYTES : 0;
        min = from;
        max = from;
        if (width != LeafColumn.VARIABLE_WIDTH && width <= Long.BYTES) {
            findByRank(order, from, to);
        } else if (width == LeafColumn.VARIABLE_WIDTH && order == ValueOrder.BYTEWISE) {
            findInText(from, to);
        } else {
            findByComparing(order, from, to);
        }
    }

    Binary min() {
        return at(min);
    }

    Binary max() {
        return at(max);
    }

    /** For values that are no longer than their ranks. */
    private void findByRank(ValueOrder order, int from, int to) {
        long minRank = Long.MAX_VALUE;
        long maxRank = Long.MIN_VALUE;
        for (int next = from; next < to; next += width) {
            long rank = order.rank(values, next, width);
            if (rank < minRank) {
                min = next;
                minRank = rank;
            }
            if (rank > maxRank) {
                max = next;
                maxRank = rank;
            }
        }
    }

    /**
     * A value that starts as both bounds do is ruled out by its next eight bytes, so text with a long common start, such
     * as JSON or a timestamp, seldom needs a full comparison.
     */
    private void findInText(int from, int to) {
        for (int next = from; next < to; ) {
            int length = Bytes.intAt(values, next);
            if (!isClearlyInside(next + Integer.BYTES, length)) {
                consider(ValueOrder.BYTEWISE, next);
            }
            next += Integer.BYTES + length;
        }
    }

    private boolean isClearlyInside(int start, int length) {
        int common = Math.min(length, Math.min(Bytes.intAt(values, min), Bytes.intAt(values, max)));
        for (int done = 0; done <= common - Long.BYTES; done += Long.BYTES) {
            long word = Bytes.longAt(values, start + done);
            long low = Bytes.longAt(values, min + Integer.BYTES + done);
            long high = Bytes.longAt(values, max + Integer.BYTES + done);
            if (word != low || word != high) {
                return rankOf(low) < rankOf(word) && rankOf(word) < rankOf(high);
            }
        }
        return false;
    }

    private static long rankOf(long word) {
        return Long.reverseBytes(word) ^ Long.MIN_VALUE;
    }

    private void findByComparing(ValueOrder order, int from, int to) {
        for (int next = from; next < to; next += prefix + lengthAt(next)) {
            consider(order, next);
        }
    }

    private void consider(ValueOrder order, int offset) {
        if (compare(order, offset, max) > 0) {
            max = offset;
        } else if (compare(order, offset, min) < 0) {
            min = offset;
        }
    }

    private int compare(ValueOrder order, int first, int second) {
        return order.compare(values, first + prefix, lengthAt(first), values, second + prefix, lengthAt(second));
    }

    /** Not a copy, since it may be huge. */
    private Binary at(int offset) {
        return Binary.fromConstantByteArray(values, offset + prefix, lengthAt(offset));
    }

    private int lengthAt(int offset) {
        return width == LeafColumn.VARIABLE_WIDTH ? Bytes.intAt(values, offset) : width;
    }
}
