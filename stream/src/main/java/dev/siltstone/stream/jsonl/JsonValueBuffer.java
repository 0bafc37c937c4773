package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.format.Bytes;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One field's parsed JSON values, before a column type is chosen. Each value is a tag byte and a payload in one shared
 * array, so that millions of values are not millions of objects. A value is addressed by its offset.
 */
final class JsonValueBuffer {
    /** A sequence of null rows. Payload: their count. */
    static final byte NULL_ROWS = 0;

    static final byte FALSE = 1;
    static final byte TRUE = 2;

    /** An integer that fits a long, or a plain fraction of up to 15 digits. Payload: scale, then unscaled value. */
    static final byte COMPACT_NUMBER = 3;

    /** Any other number. Payload: its double, or NaN if that would be lossy, then its text. */
    static final byte TEXT_NUMBER = 4;

    static final byte STRING = 5;

    /** An empty object, or an object or array inside an array. Payload: its text. */
    static final byte JSON = 6;

    static final byte LIST = 7;
    static final byte NULL_ELEMENT = 8;
    static final byte END_OF_LIST = 9;

    /** NaN or an infinity. Payload: its double, then its text. */
    static final byte NOT_FINITE = 10;

    private static final int COMPACT_NUMBER_BYTES = 2 + Long.BYTES;

    byte[] array = new byte[16];
    int size;

    void addTag(byte tag) {
        reserve(1);
        array[size++] = tag;
    }

    void addNullRows(int rows) {
        addTag(NULL_ROWS);
        addInt(rows);
    }

    void addCompactNumber(long digits, int scale) {
        reserve(COMPACT_NUMBER_BYTES);
        array[size] = COMPACT_NUMBER;
        array[size + 1] = (byte) scale;
        Bytes.setLong(array, size + 2, digits);
        size += COMPACT_NUMBER_BYTES;
    }

    void addTextNumber(double value, String text) {
        addNumber(TEXT_NUMBER, value, text);
    }

    void addNotFinite(double value, String text) {
        addNumber(NOT_FINITE, value, text);
    }

    private void addNumber(byte tag, double value, String text) {
        addTag(tag);
        reserve(Long.BYTES);
        Bytes.setLong(array, size, Double.doubleToRawLongBits(value));
        size += Long.BYTES;
        addText(text);
    }

    void addJson(String json) {
        addTag(JSON);
        addText(json);
    }

    void addString(char[] chars, int offset, int length) {
        addTag(STRING);
        reserve(Integer.BYTES + length);
        byte[] bytes = array;
        int start = size + Integer.BYTES;
        int allBits = 0;
        for (int at = 0; at < length; at++) {
            char next = chars[offset + at];
            allBits |= next;
            bytes[start + at] = (byte) next;
        }
        if (allBits < 0x80) {
            Bytes.setInt(bytes, size, length);
            size = start + length;
            return;
        }
        String text = new String(chars, offset, length);
        if (allBits >= Character.MIN_SURROGATE && !UTF_8.newEncoder().canEncode(text)) {
            throw new BadLineException("a string has half of a surrogate pair, which UTF-8 cannot hold");
        }
        addText(text);
    }

    /** List elements count as separate values. */
    int nextOffset(int at) {
        return switch (array[at]) {
            case NULL_ROWS -> at + 1 + Integer.BYTES;
            case COMPACT_NUMBER -> at + COMPACT_NUMBER_BYTES;
            case TEXT_NUMBER, NOT_FINITE, STRING, JSON -> textStart(at) + textLength(at);
            default -> at + 1;
        };
    }

    int nullRows(int at) {
        return Bytes.intAt(array, at + 1);
    }

    int scale(int at) {
        return array[at + 1];
    }

    long unscaledValue(int at) {
        return Bytes.longAt(array, at + 2);
    }

    /** NaN if the value is NaN, or is not a number that fits a double. */
    double asDouble(int at) {
        return switch (array[at]) {
            case COMPACT_NUMBER -> JsonNumbers.asDouble(unscaledValue(at), scale(at));
            case TEXT_NUMBER, NOT_FINITE -> Double.longBitsToDouble(Bytes.longAt(array, at + 1));
            default -> Double.NaN;
        };
    }

    /** Without trailing zeros. Null if the value is not a number, or is too large for any column type. */
    @Nullable
    BigDecimal asDecimal(int at) {
        return switch (array[at]) {
            case COMPACT_NUMBER ->
                BigDecimal.valueOf(unscaledValue(at), scale(at)).stripTrailingZeros();
            case TEXT_NUMBER -> JsonNumbers.asDecimal(text(at));
            default -> null;
        };
    }

    int textStart(int at) {
        return at + 1 + Integer.BYTES + (array[at] == TEXT_NUMBER || array[at] == NOT_FINITE ? Long.BYTES : 0);
    }

    int textLength(int at) {
        return Bytes.intAt(array, textStart(at) - Integer.BYTES);
    }

    String text(int at) {
        return new String(array, textStart(at), textLength(at), UTF_8);
    }

    /** The offset after a value, which may be a whole list. */
    int endOf(int at) {
        int last = at;
        while (array[at] == LIST && array[last] != END_OF_LIST) {
            last = nextOffset(last);
        }
        return nextOffset(last);
    }

    /** A number or a boolean, as it was written. Null for any other value. */
    @Nullable
    String scalarText(int at) {
        return switch (array[at]) {
            case FALSE -> "false";
            case TRUE -> "true";
            case COMPACT_NUMBER ->
                BigDecimal.valueOf(unscaledValue(at), scale(at)).toPlainString();
            case TEXT_NUMBER, NOT_FINITE -> text(at);
            default -> null;
        };
    }

    /**
     * Appends a value as JSON, with numbers spelled as in the input, and returns the next value's offset. NaN and the
     * infinities become strings, since SQL's JSON functions refuse them.
     */
    int appendJson(int at, StringBuilder json) {
        if (array[at] == LIST) {
            json.append('[');
            int element = at + 1;
            while (array[element] != END_OF_LIST) {
                element = appendJson(element, element == at + 1 ? json : json.append(','));
            }
            json.append(']');
            return element + 1;
        }
        json.append(
                switch (array[at]) {
                    case NULL_ELEMENT -> "null";
                    case STRING, NOT_FINITE -> JsonText.quote(text(at));
                    case JSON -> text(at);
                    default -> scalarText(at);
                });
        return nextOffset(at);
    }

    private void addText(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        addInt(bytes.length);
        reserve(bytes.length);
        System.arraycopy(bytes, 0, array, size, bytes.length);
        size += bytes.length;
    }

    private void addInt(int value) {
        reserve(Integer.BYTES);
        Bytes.setInt(array, size, value);
        size += Integer.BYTES;
    }

    private void reserve(int length) {
        if (length > array.length - size) {
            array = Arrays.copyOf(array, 2 * size + length);
        }
    }
}
