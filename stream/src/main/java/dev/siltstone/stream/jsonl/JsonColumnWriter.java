package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.format.write.ColumnAppender;
import dev.siltstone.format.write.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Converts parsed JSON values to a column's type and writes them. Type checks use the same code, by writing to a sink
 * that is discarded, so a check and a write cannot disagree.
 */
final class JsonColumnWriter {
    static final int TYPE_MISMATCH = -1;

    private static final long SECONDS_PER_DAY = 86_400;

    private final ColumnAppender sink;
    private final ValueType type;
    private final boolean isList;

    JsonColumnWriter(ColumnAppender sink) {
        this.sink = sink;
        type = sink.column().type();
        isList = sink.column().isList();
    }

    boolean fits(JsonValueBuffer values, int at) {
        sink.clear();
        return addRow(values, at) != TYPE_MISMATCH;
    }

    /** Writes null for each value that the predicate, given its offset, rejects. The others must fit. */
    void writeRows(JsonValueBuffer values, int rows, IntPredicate isWritten) {
        int left = rows;
        for (int at = 0; at < values.size; left--) {
            if (values.array[at] == JsonValueBuffer.NULL_ROWS) {
                sink.addNullRows(values.nullRows(at));
                left -= values.nullRows(at);
                at = values.nextOffset(at);
            }
            if (isWritten.test(at)) {
                at = addRow(values, at);
            } else {
                sink.addNullRows(1);
                at = values.endOf(at);
            }
            if (at == TYPE_MISMATCH) {
                throw new IllegalStateException("A value does not fit the type chosen for "
                        + sink.column().name());
            }
        }
        sink.addNullRows(left);
    }

    /** Returns the next value's offset, or {@link #TYPE_MISMATCH}. */
    private int addRow(JsonValueBuffer values, int at) {
        if (!isList) {
            return addValue(values, at);
        }
        if (values.array[at] != JsonValueBuffer.LIST) {
            return TYPE_MISMATCH;
        }
        int element = at + 1;
        while (values.array[element] != JsonValueBuffer.END_OF_LIST) {
            if (values.array[element] == JsonValueBuffer.NULL_ELEMENT) {
                element = sink.addNullElement() ? element + 1 : TYPE_MISMATCH;
            } else {
                element = addValue(values, element);
            }
            if (element == TYPE_MISMATCH) {
                return TYPE_MISMATCH;
            }
        }
        sink.endList();
        return element + 1;
    }

    private int addValue(JsonValueBuffer values, int at) {
        byte tag = values.array[at];
        return switch (type.kind()) {
            case BOOLEAN -> {
                sink.addBoolean(tag == JsonValueBuffer.TRUE);
                yield tag == JsonValueBuffer.TRUE || tag == JsonValueBuffer.FALSE ? at + 1 : TYPE_MISMATCH;
            }
            case SIGNED, UNSIGNED -> addInteger(values, at) ? values.nextOffset(at) : TYPE_MISMATCH;
            case DOUBLE -> {
                double value = values.asDouble(at);
                sink.addLong(Double.doubleToRawLongBits(value));
                yield Double.isNaN(value) && tag != JsonValueBuffer.NOT_FINITE ? TYPE_MISMATCH : values.nextOffset(at);
            }
            case STRING -> {
                if (tag != JsonValueBuffer.STRING) {
                    yield addText(values.scalarText(at)) ? values.nextOffset(at) : TYPE_MISMATCH;
                }
                sink.addBytes(values.array, values.textStart(at), values.textLength(at));
                yield values.nextOffset(at);
            }
            case JSON -> {
                StringBuilder json = new StringBuilder();
                int next = values.appendJson(at, json);
                addText(json.toString());
                yield next;
            }
            case FLOAT ->
                addFloat(values.asDouble(at), values.asDecimal(at)) || tag == JsonValueBuffer.NOT_FINITE
                        ? values.nextOffset(at)
                        : TYPE_MISMATCH;
            case DECIMAL -> addDecimal(values.asDecimal(at)) ? values.nextOffset(at) : TYPE_MISMATCH;
            case DATE, TIMESTAMP -> addTime(timeOf(values, at)) ? values.nextOffset(at) : TYPE_MISMATCH;
            default -> TYPE_MISMATCH;
        };
    }

    private boolean addText(@Nullable String text) {
        if (text != null) {
            byte[] bytes = text.getBytes(UTF_8);
            sink.addBytes(bytes, 0, bytes.length);
        }
        return text != null;
    }

    private boolean addInteger(JsonValueBuffer values, int at) {
        boolean signed = type.kind() == ValueType.Kind.SIGNED;
        int bits = signed ? type.size() - 1 : type.size();
        if (values.array[at] == JsonValueBuffer.COMPACT_NUMBER && values.scale(at) == 0) {
            long value = values.unscaledValue(at);
            sink.addLong(value);
            return (signed || value >= 0) && Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value) <= bits;
        }
        BigDecimal number = values.asDecimal(at);
        if (number == null || number.scale() > 0) {
            return false;
        }
        BigInteger value = number.toBigInteger();
        sink.addLong(value.longValue());
        return (signed || value.signum() >= 0) && value.bitLength() <= bits;
    }

    private boolean addFloat(double value, @Nullable BigDecimal written) {
        sink.addLong(Float.floatToRawIntBits((float) value));
        return written != null && JsonNumbers.fitsFloat(value, written);
    }

    private boolean addDecimal(@Nullable BigDecimal number) {
        if (number == null || number.scale() > type.scale()) {
            return false;
        }
        BigDecimal scaled = number.setScale(type.scale());
        if (scaled.precision() > type.size()) {
            return false;
        }
        sink.addDecimal(scaled.unscaledValue());
        return true;
    }

    private static @Nullable Instant timeOf(JsonValueBuffer values, int at) {
        if (values.array[at] == JsonValueBuffer.STRING) {
            return EventTimeParser.parseExact(values.text(at)).orElse(null);
        }
        BigDecimal number = values.asDecimal(at);
        return number == null
                ? null
                : EventTimeParser.parseExact(number.toPlainString()).orElse(null);
    }

    private boolean addTime(@Nullable Instant time) {
        if (time == null || type.kind() == ValueType.Kind.TIMESTAMP) {
            return time != null && sink.addTimestamp(time);
        }
        sink.addLong(time.getEpochSecond() / SECONDS_PER_DAY);
        return time.getEpochSecond() % SECONDS_PER_DAY == 0 && time.getNano() == 0;
    }
}
