package dev.siltstone.format.schema;

import dev.siltstone.format.Bytes;
import java.util.Optional;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeographyLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeometryLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;

/** The order that Parquet defines for a type, on values where they lie in a buffer, without their lengths. */
public enum ValueOrder {
    SIGNED,
    UNSIGNED,
    /** Of 2, 4 or 8 bytes. NaN has no place in it, and ranks beyond the infinities. */
    FLOATING,
    BYTEWISE,
    /** Big-endian two's complement, of any length. */
    DECIMAL;

    /** Empty for a type that has no order. */
    public static Optional<ValueOrder> of(LeafColumn leaf) {
        LogicalTypeAnnotation annotation = leaf.descriptor().getPrimitiveType().getLogicalTypeAnnotation();
        if (annotation instanceof IntervalLogicalTypeAnnotation
                || annotation instanceof GeometryLogicalTypeAnnotation
                || annotation instanceof GeographyLogicalTypeAnnotation) {
            return Optional.empty();
        }
        return switch (leaf.physicalType()) {
            case INT96 -> Optional.empty();
            case INT32, INT64 ->
                Optional.of(
                        annotation instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()
                                ? UNSIGNED
                                : SIGNED);
            case FLOAT, DOUBLE -> Optional.of(FLOATING);
            case BOOLEAN, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
                if (annotation instanceof Float16LogicalTypeAnnotation) {
                    yield Optional.of(FLOATING);
                }
                yield Optional.of(annotation instanceof DecimalLogicalTypeAnnotation ? DECIMAL : BYTEWISE);
            }
        };
    }

    /** A number that orders values as far as their first eight bytes do. Decimals must be equally long. */
    public long rank(byte[] values, int offset, int length) {
        if (length == 0) {
            return Long.MIN_VALUE;
        }
        if (this == BYTEWISE || this == DECIMAL) {
            long first = Long.reverseBytes(Bytes.wordAt(values, offset, Math.min(length, Long.BYTES)));
            return this == DECIMAL ? first : first ^ Long.MIN_VALUE;
        }
        long bits = topAligned(values, offset, length);
        if (this == FLOATING) {
            return bits ^ ((bits >> (Long.SIZE - 1)) & Long.MAX_VALUE);
        }
        return this == SIGNED ? bits : bits ^ Long.MIN_VALUE;
    }

    public int compare(byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
        return switch (this) {
            case BYTEWISE -> compareBytes(left, leftStart, leftLength, right, rightStart, rightLength);
            case DECIMAL -> compareDecimals(left, leftStart, leftLength, right, rightStart, rightLength);
            default -> Long.compare(rank(left, leftStart, leftLength), rank(right, rightStart, rightLength));
        };
    }

    public int compare(byte[] left, byte[] right) {
        return compare(left, 0, left.length, right, 0, right.length);
    }

    public boolean isNaN(byte[] value) {
        return this == FLOATING && (topAligned(value, 0, value.length) & Long.MAX_VALUE) > infinity(value.length);
    }

    /** The bits of infinity in a float of this many bytes, {@link #topAligned}. */
    public static long infinity(int length) {
        return switch (length) {
            case 2 -> 0x7C00L << 48;
            case 4 -> 0x7F80L << 48;
            default -> 0x7FF0L << 48;
        };
    }

    /** A little-endian number with its sign bit moved to that of a long, so that one comparison serves every width. */
    public static long topAligned(byte[] values, int offset, int length) {
        return Bytes.wordAt(values, offset, length) << (Long.SIZE - Byte.SIZE * length);
    }

    /** Compares eight bytes at a time. The JDK's method takes longer to set up than short text takes to compare. */
    private static int compareBytes(
            byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
        int common = Math.min(leftLength, rightLength);
        int done = 0;
        while (done < common - Long.BYTES
                && Bytes.longAt(left, leftStart + done) == Bytes.longAt(right, rightStart + done)) {
            done += Long.BYTES;
        }
        if (done < common) {
            int length = Math.min(common - done, Long.BYTES);
            long leftWord = Bytes.wordAt(left, leftStart + done, length);
            long rightWord = Bytes.wordAt(right, rightStart + done, length);
            if (leftWord != rightWord) {
                return Long.compareUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord));
            }
        }
        return leftLength - rightLength;
    }

    private static int compareDecimals(
            byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
        int leftSign = leftLength == 0 ? 0 : left[leftStart] >> 7;
        int rightSign = rightLength == 0 ? 0 : right[rightStart] >> 7;
        int difference = leftSign - rightSign;
        if (difference == 0 && leftLength == rightLength) {
            return compareBytes(left, leftStart, leftLength, right, rightStart, rightLength);
        }
        for (int rest = Math.max(leftLength, rightLength); difference == 0 && rest > 0; rest--) {
            int leftByte = rest > leftLength ? leftSign : left[leftStart + leftLength - rest];
            int rightByte = rest > rightLength ? rightSign : right[rightStart + rightLength - rest];
            difference = (leftByte & 0xFF) - (rightByte & 0xFF);
        }
        return difference;
    }
}
