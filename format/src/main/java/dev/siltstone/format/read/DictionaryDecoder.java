package dev.siltstone.format.read;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.buffer.ColumnBuffer;
import dev.siltstone.format.schema.LeafColumn;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.format.Type;

/** Decodes dictionary-encoded pages of one column chunk. The entries stay in the dictionary page, except booleans. */
final class DictionaryDecoder {
    /** The most that an entry takes beside its page: an offset, and a byte if it is a boolean. */
    static final int ENTRY_OVERHEAD = 5;

    private static final int SHORT = 2 * Long.BYTES;

    private final byte[] entries;
    private final int[] offsets;
    private final int width;
    private final int longest;

    DictionaryDecoder(ByteBuffer page, int count, LeafColumn leaf) {
        PlainDecoder values = new PlainDecoder(page, leaf);
        offsets = new int[count + 1];
        width = leaf.width();
        if (leaf.physicalType() == Type.BOOLEAN) {
            Bytes unpacked = new Bytes();
            values.read(count, unpacked);
            entries = unpacked.array;
        } else {
            values.skip(count);
            entries = page.array();
            offsets[0] = page.arrayOffset() + page.position();
        }
        int max = 1;
        for (int id = 0; id < count; id++) {
            int length = ColumnBuffer.lengthAt(entries, offsets[id], width);
            offsets[id + 1] = offsets[id] + length;
            max = Math.max(max, length);
        }
        longest = max;
    }

    /** The values that a data page's ids stand for. A batch must fit in the scratch array. */
    ValueDecoder valuesOf(ByteBuffer page, int[] scratch) {
        IntDecoder ids = new RleBitPackingHybridDecoder(page, page.get());
        return new ValueDecoder() {
            @Override
            public void read(int count, Bytes into) {
                ids.read(scratch, count);
                copy(scratch, count, into);
            }

            @Override
            public long countFitting(long room) {
                return room / longest;
            }
        };
    }

    /** Numbers get loops of their own, since a call to copy each would cost several times the copy. */
    private void copy(int[] ids, int count, Bytes into) {
        if (width == Integer.BYTES) {
            int start = into.extend(count * Integer.BYTES);
            for (int i = 0; i < count; i++) {
                Bytes.setInt(into.array, start + i * Integer.BYTES, Bytes.intAt(entries, offsetOf(ids[i])));
            }
        } else if (width == Long.BYTES) {
            int start = into.extend(count * Long.BYTES);
            for (int i = 0; i < count; i++) {
                Bytes.setLong(into.array, start + i * Long.BYTES, Bytes.longAt(entries, offsetOf(ids[i])));
            }
        } else {
            copyText(ids, count, into);
        }
    }

    private void copyText(int[] ids, int count, Bytes into) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            int offset = offsetOf(ids[i]);
            total += offsets[ids[i] + 1] - offset;
        }
        int next = into.extend(Math.toIntExact(total));
        byte[] array = into.array;
        for (int i = 0; i < count; i++) {
            int offset = offsets[ids[i]];
            int length = offsets[ids[i] + 1] - offset;
            if (length <= SHORT && offset <= entries.length - SHORT && next <= array.length - SHORT) {
                // What is copied past the value's end is overwritten by the next, or lies in the array's spare room.
                Bytes.setLong(array, next, Bytes.longAt(entries, offset));
                Bytes.setLong(array, next + Long.BYTES, Bytes.longAt(entries, offset + Long.BYTES));
            } else {
                System.arraycopy(entries, offset, array, next, length);
            }
            next += length;
        }
    }

    private int offsetOf(int id) {
        return offsets[Objects.checkIndex(id, offsets.length - 1)];
    }
}
