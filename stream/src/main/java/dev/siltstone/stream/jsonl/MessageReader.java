package dev.siltstone.stream.jsonl;

import static dev.siltstone.stream.jsonl.DamagedText.followsInnerValue;
import static dev.siltstone.stream.jsonl.DamagedText.isOpening;
import static dev.siltstone.stream.jsonl.InputWindow.isLineEnd;
import static dev.siltstone.stream.jsonl.InputWindow.isSpace;
import static java.util.Objects.requireNonNull;

import dev.siltstone.stream.jsonl.DamagedText.Cause;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;

/**
 * Splits a sequence of JSON values into messages, whatever white space is in and between them. The elements of a
 * top-level array are messages too. Every byte but those separators is returned, and the stream is left open.
 */
public final class MessageReader {
    private static final int BUFFER_BYTES = 32 << 10;

    private final InputWindow input;
    private final boolean parsesAll;
    private @Nullable DamagedText damaged;
    private @Nullable InputLine previous;
    private boolean startOfLine = true;
    private long indent;

    /** The line on which the top-level array that is being read starts, or 0. */
    private long arrayLine;

    private boolean afterElement;

    private MessageReader(InputWindow input, boolean parsesAll) {
        this.input = input;
        this.parsesAll = parsesAll;
    }

    /** Returns each message as soon as it is complete, without waiting for the byte after it. */
    public static MessageReader ofLiveStream(InputStream in) {
        return new MessageReader(new InputWindow(in, true, BUFFER_BYTES, 1), false);
    }

    static MessageReader ofFile(InputStream in) {
        return new MessageReader(new InputWindow(in, false, BUFFER_BYTES, 1), false);
    }

    /**
     * The messages and the damaged text in a payload, or in an {@linkplain InputLine#unparsed unparsed} line that has
     * turned out not to be one usable message.
     */
    public static List<InputLine> split(InputLine text) {
        byte[] bytes = text.bytes();
        MessageReader reader = new MessageReader(
                new InputWindow(new ByteArrayInputStream(bytes), false, bytes.length + 1, text.number()), true);
        List<InputLine> messages = new ArrayList<>();
        try {
            for (InputLine message; (message = reader.next()) != null; ) {
                messages.add(message);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return messages;
    }

    /** Skips the rest of this input, and returns a reader of what was appended to it. */
    MessageReader skipTo(InputStream appended) throws IOException {
        InputLine last = null;
        for (InputLine message; (message = next()) != null; ) {
            last = message;
        }
        MessageReader reader = new MessageReader(new InputWindow(appended, false, BUFFER_BYTES, input.line()), false);
        reader.previous = last;
        return reader;
    }

    /** The next message or damaged text, or null at the end. */
    public @Nullable InputLine next() throws IOException {
        InputLine message = damaged == null ? read() : nextPart(damaged);
        while (message != null && damaged == null && !startOfLine && isSpace(input.peek(0))) {
            skipSpace(input.at(0));
        }
        previous = message;
        return message;
    }

    /** All that is on the lines up to this number has been returned. */
    public long completeLines() {
        return input.line() - 1;
    }

    /** Must be 0 at the end. */
    long unaccountedBytes() {
        return input.unaccountedBytes();
    }

    private @Nullable InputLine read() throws IOException {
        while (true) {
            int next = input.at(0);
            if (isSpace(next)) {
                skipSpace(next);
            } else if (input.hasBomAt(0)) {
                input.skip(3);
            } else if (arrayLine > 0 && (next == ']' || (next == ',' && afterElement))) {
                arrayLine = next == ']' ? 0 : arrayLine;
                afterElement = false;
                skipPunctuation();
            } else if (arrayLine > 0 && (next < 0 || (afterElement && startOfLine && indent == 0 && isOpening(next)))) {
                return unclosedArray();
            } else if (next < 0) {
                return null;
            } else if (arrayLine == 0 && next == '[' && startsArrayOfMessages()) {
                arrayLine = input.line();
                afterElement = false;
                skipPunctuation();
            } else {
                boolean mayBeLine = !parsesAll && arrayLine == 0 && startOfLine && indent == 0 && next == '{';
                startOfLine = false;
                InputLine line = mayBeLine ? unparsedLine() : null;
                return line == null ? parseValue(next) : line;
            }
        }
    }

    private void skipSpace(int space) {
        startOfLine |= isLineEnd(space);
        indent = isLineEnd(space) ? 0 : startOfLine ? indent + 1 : indent;
        input.skip(1);
    }

    private void skipPunctuation() {
        startOfLine = false;
        input.skip(1);
    }

    private InputLine unclosedArray() {
        InputLine reject = new InputLine(arrayLine, 0, new byte[0], "the array that starts here is cut short", false);
        arrayLine = 0;
        return reject;
    }

    /** An indented array may belong to a message whose start is lost. */
    private boolean startsArrayOfMessages() throws IOException {
        int offset = 1;
        while (isSpace(input.at(offset))) {
            offset++;
        }
        return (input.at(offset) == '{' || input.at(offset) == ']') && (indent == 0 || !followsDamage());
    }

    /**
     * The fast path. No JSON value has an opening brace right after a closing one, so a line that ends between the two
     * needs no other line to be understood, and is left for its consumer to parse. A long line of many messages is not,
     * since its consumer would hold them all at once.
     */
    private @Nullable InputLine unparsedLine() throws IOException {
        int length = input.lineLength();
        int last = length - 1;
        while (isSpace(input.at(last))) {
            last--;
        }
        int nextLine = length;
        while (isLineEnd(input.peek(nextLine))) {
            nextLine++;
        }
        int next = input.peek(nextLine);
        return length <= JsonLimits.LINE_BYTES
                        && nextLine > length
                        && input.at(last) == '}'
                        && (next == '{' || next == InputWindow.END)
                        && (length <= BUFFER_BYTES || !input.hasAdjacentObjects(length))
                ? new InputLine(input.line(), 0, input.takeWithinLine(length), null, true)
                : null;
    }

    private InputLine parseValue(int first) throws IOException {
        if (arrayLine == 0 && !isOpening(first)) {
            return reject(Cause.NOT_AN_OBJECT, 0);
        }
        // Outside an array, the parser would not let a comma end a number.
        String prefix = isOpening(first) ? "" : "[";
        int length;
        JsonParser parser = JsonText.parser(input.asLatin1(prefix));
        try {
            if (!prefix.isEmpty()) {
                parser.nextToken();
            }
            parser.nextToken();
            parser.skipChildren().finishToken();
            length = (int) parser.currentLocation().getCharOffset() - prefix.length();
        } catch (JacksonIOException e) {
            throw requireNonNull(e.getCause());
        } catch (JacksonException e) {
            int valid = (int) parser.currentLocation().getCharOffset();
            Cause cause = e instanceof StreamConstraintsException ? Cause.TOO_DEEP : Cause.INVALID;
            return reject(valid > JsonLimits.LINE_BYTES ? Cause.TOO_LONG : cause, valid);
        } finally {
            parser.close();
        }
        if (length > JsonLimits.LINE_BYTES) {
            return reject(Cause.TOO_LONG, length);
        }
        if (!endsMessage(length)) {
            return reject(first == '{' ? Cause.FRAGMENT : Cause.INVALID, 0);
        }
        afterElement = true;
        return new InputLine(input.line(), 0, input.take(length));
    }

    /** Whether what follows a valid value shows it to stand by itself. */
    private boolean endsMessage(int length) throws IOException {
        int offset = length;
        boolean sameLine = true;
        for (; isSpace(input.peek(offset)); offset++) {
            sameLine &= !isLineEnd(input.at(offset));
        }
        int next = input.peek(offset);
        if (next < 0 || input.hasBomAt(offset)) {
            return true;
        } else if (arrayLine > 0) {
            return next == ',' || next == ']' || (!sameLine && isOpening(next));
        } else if (sameLine) {
            return isOpening(next);
        }
        // A clean line is not blamed for a broken line after it.
        return !followsInnerValue(next) || (indent == 0 && input.lineLength() >= length && !followsDamage());
    }

    private boolean followsDamage() {
        return previous != null
                && (previous.unparsed() ? split(previous) : List.of(previous))
                        .stream().anyMatch(text -> text.damage() != null);
    }

    private InputLine reject(Cause cause, int validBytes) throws IOException {
        return nextPart(new DamagedText(input, cause, validBytes, arrayLine > 0, indent));
    }

    private InputLine nextPart(DamagedText text) throws IOException {
        InputLine part = text.nextPart();
        damaged = text.isFinished() ? null : text;
        if (text.isFinished()) {
            arrayLine = text.isClosed() ? arrayLine : 0;
            afterElement = true;
        }
        return part;
    }
}
