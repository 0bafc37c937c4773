package dev.siltstone.stream.jsonl;

import dev.siltstone.format.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Arrays;

/** The unread start of a stream, with bounded look-ahead. Offsets count from the first unread byte. */
final class InputWindow {
    static final int END = -1;

    /** Stands for a byte that is too far ahead, or has not arrived. */
    static final int UNKNOWN = -2;

    /** A damaged message, and the next one. */
    private static final int MAX_BYTES = 2 * JsonLimits.LINE_BYTES + 1024;

    private static final long ONES = 0x0101010101010101L;

    private final InputStream in;
    private final boolean live;
    private byte[] buffer;
    private int start;
    private int end;
    private boolean ended;
    private boolean afterCarriageReturn;
    private long line;
    private long unaccountedBytes;

    /** @param live whether a read may have to wait for a producer */
    InputWindow(InputStream in, boolean live, int bufferBytes, long line) {
        this.in = in;
        this.live = live;
        this.buffer = new byte[bufferBytes];
        this.line = line;
    }

    static boolean isLineEnd(int next) {
        return next == '\n' || next == '\r';
    }

    static boolean isSpace(int next) {
        return next == ' ' || next == '\t' || isLineEnd(next);
    }

    /** The number of the line that the first unread byte is on. LF, CR and CRLF each end a line. */
    long line() {
        return line;
    }

    /** The bytes that were read from the stream, but neither taken nor skipped. */
    long unaccountedBytes() {
        return unaccountedBytes;
    }

    /** Waits for the byte if need be. */
    int at(int offset) throws IOException {
        while (offset >= end - start) {
            if (ended || offset >= MAX_BYTES) {
                return ended ? END : UNKNOWN;
            }
            fill();
        }
        return buffer[start + offset] & 0xFF;
    }

    /** Never waits for a producer. */
    int peek(int offset) throws IOException {
        return live && offset >= end - start && !ended && in.available() == 0 ? UNKNOWN : at(offset);
    }

    boolean hasBomAt(int offset) throws IOException {
        return at(offset) == 0xEF && at(offset + 1) == 0xBB && at(offset + 2) == 0xBF;
    }

    /** The offset of the first line end, or of the first byte for which {@link #peek} has no value. */
    int lineLength() throws IOException {
        int offset = 0;
        while (true) {
            // Tests eight bytes at once: subtracting sets the top bit of the first byte that is CR or less.
            for (; start + offset <= end - Long.BYTES; offset += Long.BYTES) {
                long word = Bytes.longAt(buffer, start + offset);
                long found = (word - ONES * ('\r' + 1)) & ~word & (ONES << 7);
                if (found != 0) {
                    offset += Long.numberOfTrailingZeros(found) / Byte.SIZE;
                    break;
                }
            }
            int next = peek(offset);
            if (next < 0 || isLineEnd(next)) {
                return offset;
            }
            offset++;
        }
    }

    /** Whether an opening brace follows a closing one within these bytes, which must have been read. */
    boolean hasAdjacentObjects(int length) throws IOException {
        for (int offset = 0; offset < length; offset++) {
            if (buffer[start + offset] == '}') {
                int next = offset + 1;
                while (next < length && isSpace(at(next))) {
                    next++;
                }
                if (next < length && at(next) == '{') {
                    return true;
                }
            }
        }
        return false;
    }

    byte[] take(int length) {
        byte[] bytes = Arrays.copyOfRange(buffer, start, start + length);
        skip(length);
        return bytes;
    }

    /** Faster than {@link #take}, for bytes with no line end among them. */
    byte[] takeWithinLine(int length) {
        afterCarriageReturn = false;
        start += length;
        unaccountedBytes -= length;
        return Arrays.copyOfRange(buffer, start - length, start);
    }

    void skip(int length) {
        for (int stop = start + length; start < stop; start++) {
            byte next = buffer[start];
            line += next == '\r' || (next == '\n' && !afterCarriageReturn) ? 1 : 0;
            afterCarriageReturn = next == '\r';
        }
        unaccountedBytes -= length;
    }

    /**
     * The prefix, and then one character for each unread byte, up to one more than a message may have. Offsets are thus
     * those of bytes, and text that is not UTF-8 does not hide where its message ends.
     */
    Reader asLatin1(String prefix) {
        return new Reader() {
            private int offset = -prefix.length();

            @Override
            public int read(char[] into, int from, int length) throws IOException {
                if (offset < 0) {
                    into[from] = prefix.charAt(prefix.length() + offset++);
                    return 1;
                }
                if (offset > JsonLimits.LINE_BYTES || at(offset) < 0) {
                    return -1;
                }
                // Small steps, since most messages end long before the parser's buffer would.
                int count = Math.min(Math.min(length, 256), end - start - offset);
                for (int index = 0; index < count; index++) {
                    into[from + index] = (char) (buffer[start + offset++] & 0xFF);
                }
                return count;
            }

            @Override
            public void close() {}
        };
    }

    private void fill() throws IOException {
        if (end == buffer.length) {
            // At least a third is free afterwards, so that moving the bytes takes linear time in all.
            int unread = end - start;
            byte[] target = unread <= end / 3 * 2 ? buffer : new byte[unread / 2 * 3 + 1024];
            System.arraycopy(buffer, start, target, 0, unread);
            buffer = target;
            start = 0;
            end = unread;
        }
        int read = in.read(buffer, end, buffer.length - end);
        ended = read < 0;
        end += Math.max(0, read);
        unaccountedBytes += Math.max(0, read);
    }
}
