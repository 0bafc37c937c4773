package dev.siltstone.format.buffer;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.schema.LeafColumn;

/**
 * Decoded rows of one leaf column, as all readers and writers here hold them. A level takes a byte. Values lie end to
 * end as in a PLAIN page, so most pages are copied in one call. A boolean takes a byte.
 */
public final class ColumnBuffer {
    public final LeafColumn leaf;
    /** Empty unless the leaf repeats. */
    public final Bytes repetitions = new Bytes();

    public final Bytes definitions = new Bytes();
    public final Bytes values = new Bytes();
    public int rows;

    public ColumnBuffer(LeafColumn leaf) {
        this.leaf = leaf;
    }

    public long size() {
        return (long) repetitions.size + definitions.size + values.size;
    }

    /** Adds rows in which the top-level column is null. */
    public void addNulls(int count) {
        definitions.addRepeated(0, count);
        if (leaf.isRepeated()) {
            repetitions.addRepeated(0, count);
        }
        rows += count;
    }

    /** The rows that follow a range, up to a number of rows or until they take enough bytes. */
    public BufferRange nextRange(BufferRange previous, int maxRows, int enoughBytes) {
        if (leaf.isRepeated()) {
            return walkLevels(previous, maxRows, enoughBytes);
        }
        BufferRange all = nextRangeByLevels(previous, Math.min(maxRows, definitions.size - previous.endLevel()));
        int start = previous.endByte();
        long limit = (long) start + enoughBytes - all.rows();
        long end = leaf.width() == LeafColumn.VARIABLE_WIDTH ? skipValues(start, all.values(), limit) : all.endByte();
        return end <= limit
                ? new BufferRange(all.rows(), all.firstLevel(), all.endLevel(), start, (int) end, all.values())
                : walkLevels(previous, maxRows, enoughBytes);
    }

    /** The offset after some values that have lengths, or the first one that is past the limit. */
    private int skipValues(int start, int count, long limit) {
        byte[] array = values.array;
        int offset = start;
        for (int i = 0; i < count && offset <= limit; i++) {
            offset += Integer.BYTES + Bytes.intAt(array, offset);
        }
        return offset;
    }

    private BufferRange walkLevels(BufferRange previous, int maxRows, int enoughBytes) {
        byte[] defined = definitions.array;
        boolean repeats = leaf.isRepeated();
        int present = leaf.maxDefinition();
        int width = leaf.width();
        int level = previous.endLevel();
        int offset = previous.endByte();
        int taken = 0;
        int count = 0;
        for (; level < definitions.size; level++) {
            if (!repeats || repetitions.array[level] == 0) {
                if (taken == maxRows || offset - previous.endByte() + level - previous.endLevel() >= enoughBytes) {
                    break;
                }
                taken++;
            }
            if (defined[level] == present) {
                offset += lengthAt(values.array, offset, width);
                count++;
            }
        }
        return new BufferRange(taken, previous.endLevel(), level, previous.endByte(), offset, count);
    }

    public void dropFirst(int count) {
        BufferRange dropped = count == rows
                ? new BufferRange(rows, 0, definitions.size, 0, values.size, 0)
                : nextRange(BufferRange.START, count, Integer.MAX_VALUE);
        repetitions.dropFirst(leaf.isRepeated() ? dropped.endLevel() : 0);
        definitions.dropFirst(dropped.endLevel());
        values.dropFirst(dropped.endByte());
        rows -= count;
    }

    /**
     * The next rows of a leaf that does not repeat, found without walking the values. If the values vary in width, the
     * range's end byte means nothing.
     */
    public BufferRange nextRangeByLevels(BufferRange previous, int taken) {
        byte[] defined = definitions.array;
        int present = leaf.maxDefinition();
        int end = previous.endLevel() + taken;
        int count = 0;
        int level = previous.endLevel();
        // Eight levels at a time. Each is below 128, so the sum sets a byte's top bit exactly if it is a null.
        for (; level <= end - Long.BYTES; level += Long.BYTES) {
            long differences = Bytes.longAt(defined, level) ^ (present * 0x0101010101010101L);
            count += Long.BYTES - Long.bitCount((differences + 0x7F7F7F7F7F7F7F7FL) & 0x8080808080808080L);
        }
        for (; level < end; level++) {
            count += (present - 1 - defined[level]) >>> (Integer.SIZE - 1);
        }
        return new BufferRange(
                taken, previous.endLevel(), end, previous.endByte(), previous.endByte() + count * leaf.width(), count);
    }

    /** The bytes that the value at an offset takes, with its length if it has one. */
    public static int lengthAt(byte[] values, int offset, int width) {
        return width == LeafColumn.VARIABLE_WIDTH ? Integer.BYTES + Bytes.intAt(values, offset) : width;
    }
}
