package dev.siltstone.stream.jsonl;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits base64 input into lines. Returns each line as soon as it is complete, and leaves the stream open. */
public final class LineReader {

    private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** The longest line with a byte order mark and CRLF. */
    private static final int MAX_BUFFER_BYTES = JsonLimits.LINE_BYTES + 5;

    private final InputStream in;
    private byte[] buffer = new byte[32 << 10];
    private int start;
    private int end;
    private boolean endOfStream;
    private long lineNumber;

    private int partsRead;

    public LineReader(InputStream in) {
        this.in = in;
    }

    /** The next line that is not blank, or null at the end. */
    public @Nullable InputLine next() throws IOException {
        while (true) {
            int stop = bufferLine();
            if (start == end) {
                return null;
            }
            boolean last = stop < end || endOfStream;
            int from = partsRead == 0 ? start + bomLength(buffer, start, stop) : start;
            int to = last && stop > from && buffer[stop - 1] == '\r' ? stop - 1 : stop;
            start = Math.min(stop + 1, end);
            lineNumber += partsRead == 0 ? 1 : 0;
            int part = partsRead > 0 || to - from > JsonLimits.LINE_BYTES ? partsRead + 1 : 0;
            partsRead = last ? 0 : part;
            if (part > 0 || !isBlank(from, to)) {
                return new InputLine(lineNumber, part, Arrays.copyOfRange(buffer, from, to));
            }
        }
    }

    /** The byte order mark's length, or 0. In concatenated files, any line can start with one. */
    static int bomLength(byte[] bytes, int from, int to) {
        return Arrays.equals(bytes, from, Math.min(to, from + BOM.length), BOM, 0, BOM.length) ? BOM.length : 0;
    }

    /** Reads up to a newline, the end of the stream or a full buffer, and returns that offset. */
    private int bufferLine() throws IOException {
        int stop = findNewline(start);
        while (stop == end && !endOfStream && end - start < MAX_BUFFER_BYTES) {
            if (end == buffer.length) {
                byte[] target = start > 0 ? buffer : new byte[Math.min(2 * end, MAX_BUFFER_BYTES)];
                end -= start;
                System.arraycopy(buffer, start, target, 0, end);
                buffer = target;
                start = 0;
            }
            int searched = end;
            int read = in.read(buffer, end, buffer.length - end);
            endOfStream = read < 0;
            end += Math.max(0, read);
            stop = findNewline(searched);
        }
        return stop;
    }

    private int findNewline(int from) {
        int at = from;
        while (at < end && buffer[at] != '\n') {
            at++;
        }
        return at;
    }

    private boolean isBlank(int from, int to) {
        for (int at = from; at < to; at++) {
            if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != '\r') {
                return false;
            }
        }
        return true;
    }
}
