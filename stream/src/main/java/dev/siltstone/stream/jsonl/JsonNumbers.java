package dev.siltstone.stream.jsonl;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;
import tools.jackson.core.io.NumberOutput;

/**
 * Parses JSON numbers, and decides which types hold them without loss. An integer fits a double if the two are equal.
 * Any other number fits if the double prints as that number: 0.1 does, but 0.1234567890123456789 does not.
 */
final class JsonNumbers {
    /** Any decimal with this many digits survives a round trip through a double. */
    private static final int SAFE_DIGITS = 15;

    private static final int DOUBLE_DIGITS = 17;
    private static final int FLOAT_DIGITS = 9;
    private static final int LONG_DIGITS = 19;

    /** Limits both characters and exponent. Beyond it, arithmetic is slow and no type is wide enough. */
    private static final int MAX_LENGTH = 400;

    /** Each is exact, so a division by it rounds once, and correctly. */
    private static final double[] POWERS_OF_TEN = IntStream.rangeClosed(0, 22)
            .mapToDouble(power -> Math.pow(10, power))
            .toArray();

    private JsonNumbers() {}

    /** Adds a valid JSON number, and returns its {@link JsonTypes} flag. */
    static int add(char[] chars, int offset, int length, JsonValueBuffer values) {
        boolean negative = chars[offset] == '-';
        int end = offset + length;
        int first = negative ? offset + 1 : offset;
        int point = -1;
        long digits = 0;
        int at = first;
        for (; at < end; at++) {
            char next = chars[at];
            if (next == '.') {
                point = at;
            } else if (next > '9' || next == '+') {
                break;
            } else {
                digits = 10 * digits + (next - '0');
            }
        }
        // Nineteen digits that overflow come out negative. A negative zero needs its text to keep its sign.
        if (at == end && end - first <= (point < 0 ? LONG_DIGITS : SAFE_DIGITS + 1) && digits >= (negative ? 1 : 0)) {
            values.addCompactNumber(negative ? -digits : digits, point < 0 ? 0 : end - point - 1);
            return point >= 0
                    ? (digits % (long) POWERS_OF_TEN[end - point - 1] == 0
                            ? JsonTypes.WHOLE_FRACTION
                            : JsonTypes.FRACTION)
                    : Double.isNaN(asDouble(digits, 0)) ? JsonTypes.LONG : JsonTypes.SAFE_INTEGER;
        }
        return addAsText(new String(chars, offset, length), at == end && point < 0, values);
    }

    static double asDouble(long digits, int scale) {
        if (scale > 0) {
            return digits / POWERS_OF_TEN[scale];
        }
        double value = (double) digits;
        return (long) value == digits && digits != Long.MAX_VALUE ? value : Double.NaN;
    }

    static @Nullable BigDecimal asDecimal(String text) {
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(text).stripTrailingZeros();
            return Math.abs((long) number.scale()) > MAX_LENGTH ? null : number;
        } catch (NumberFormatException | ArithmeticException e) {
            // The exponent overflows an int.
            return null;
        }
    }

    /** For a number that fits a double. Accepts a float printed as a double, as many writers print them. */
    static boolean fitsFloat(double value, BigDecimal written) {
        float narrow = (float) value;
        boolean rounds = Math.abs(value) > 1 << 24 && written.scale() == 0;
        return (double) narrow == value
                || (Float.isFinite(narrow) && !rounds && roundsTo(narrow, FLOAT_DIGITS, written));
    }

    private static int addAsText(String text, boolean isInteger, JsonValueBuffer values) {
        if (isNotFinite(text)) {
            values.addNotFinite(
                    text.endsWith("N")
                            ? Double.NaN
                            : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY,
                    text);
            return JsonTypes.FRACTION;
        }
        double value = text.length() > MAX_LENGTH ? Double.NaN : NumberInput.parseDouble(text, true);
        if (!isInteger
                && Double.isFinite(value)
                && NumberOutput.toString(value, true).equals(text)) {
            values.addTextNumber(value, text);
            return fraction(value);
        }
        BigDecimal written = asDecimal(text);
        boolean isExact = written != null && Double.isFinite(value) && fitsDouble(value, written, isInteger);
        values.addTextNumber(isExact ? value : Double.NaN, text);
        if (written == null || !isInteger) {
            return isExact ? fraction(value) : JsonTypes.OTHER;
        }
        if (written.toBigInteger().bitLength() < Long.SIZE) {
            return isExact ? JsonTypes.SAFE_INTEGER : JsonTypes.LONG;
        }
        return written.precision() - written.scale() <= JsonTypes.MAX_DECIMAL_DIGITS
                ? JsonTypes.BIG_INTEGER
                : JsonTypes.OTHER;
    }

    /** Whether a number is {@code NaN} or an infinity, as Python writes them. Any other ends in a digit. */
    private static boolean isNotFinite(String number) {
        return number.charAt(number.length() - 1) > '9';
    }

    private static int fraction(double value) {
        return value == Math.rint(value) && Math.abs(value) < 0x1p53 ? JsonTypes.WHOLE_FRACTION : JsonTypes.FRACTION;
    }

    private static boolean fitsDouble(double value, BigDecimal written, boolean isInteger) {
        return (!isInteger
                        && (new BigDecimal(NumberOutput.toString(value, true)).compareTo(written) == 0
                                || roundsTo(value, DOUBLE_DIGITS, written)))
                || new BigDecimal(value).compareTo(written) == 0;
    }

    private static boolean roundsTo(double value, int maxDigits, BigDecimal written) {
        MathContext digits = new MathContext(written.precision(), RoundingMode.HALF_EVEN);
        return written.precision() <= maxDigits
                && new BigDecimal(value).round(digits).compareTo(written) == 0;
    }
}
