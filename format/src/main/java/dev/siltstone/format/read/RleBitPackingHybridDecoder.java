package dev.siltstone.format.read;

import static dev.siltstone.format.RejectedFileException.damaged;

import dev.siltstone.format.Bytes;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes Parquet's mix of repeated and bit-packed runs. Dense, because every level and id passes through it. */
final class RleBitPackingHybridDecoder implements IntDecoder {
    private final ByteBuffer bytes;
    private final int width;
    private long left;
    private boolean packed;
    private int repeated;

    /** The bits of the next byte that have been read. A run ends at a whole byte. */
    private int bit;

    RleBitPackingHybridDecoder(ByteBuffer bytes, int width) {
        if (width < 0 || width > Integer.SIZE) {
            throw damaged("a page has an impossible bit width");
        }
        this.bytes = bytes;
        this.width = width;
    }

    @Override
    public void read(int[] into, int count) {
        for (int done = 0; done < count; ) {
            if (left == 0) {
                startRun();
            }
            int end = done + (int) Math.min(left, count - done);
            if (packed) {
                unpack(into, done, end);
            } else {
                Arrays.fill(into, done, end, repeated);
            }
            left -= end - done;
            done = end;
        }
    }

    @Override
    public boolean skipRepeated(int value, int count) {
        if (left == 0) {
            startRun();
        }
        boolean copies = !packed && repeated == value && left >= count;
        left -= copies ? count : 0;
        return copies;
    }

    private void startRun() {
        long header = Bytes.varint(bytes);
        // Readers disagree on what such a run means, so no interpretation is safe.
        if (header < 2 || header >>> Integer.SIZE != 0) {
            throw damaged("a page has a run of an impossible length");
        }
        packed = (header & 1) == 1;
        left = packed ? (header >> 1) * 8 : header >> 1;
        repeated = 0;
        for (int shift = 0; !packed && shift < width; shift += 8) {
            repeated |= (bytes.get() & 0xFF) << shift;
        }
    }

    private void unpack(int[] into, int from, int to) {
        long mask = (1L << width) - 1;
        long end = bit + (long) (to - from) * width;
        byte[] array = bytes.array();
        int start = bytes.arrayOffset() + bytes.position();
        if ((end + Byte.SIZE - 1) / Byte.SIZE > bytes.remaining()) {
            throw new BufferUnderflowException();
        }
        for (int i = from, next = bit; i < to; i++, next += width) {
            int offset = start + (next >> 3);
            long word = offset <= array.length - Long.BYTES
                    ? Bytes.longAt(array, offset)
                    : Bytes.wordAt(array, offset, array.length - offset);
            into[i] = (int) ((word >>> (next & 7)) & mask);
        }
        bytes.position(bytes.position() + (int) (end / Byte.SIZE));
        bit = (int) (end % Byte.SIZE);
    }
}
