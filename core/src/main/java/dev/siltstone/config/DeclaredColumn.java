package dev.siltstone.config;

import dev.siltstone.format.write.TemplateColumn;
import dev.siltstone.format.write.ValueType;
import dev.siltstone.format.write.ValueType.Kind;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column whose type a landing's settings give.
 *
 * @param name with underscores for the dots of a nested field
 * @param type one of Athena's names, in lower case and without spaces
 */
public record DeclaredColumn(String name, String type) {
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern ARRAY = Pattern.compile("array<(.*)>");
    private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d{1,2})(?:,(\\d{1,2}))?\\)");
    private static final int MOST_DIGITS = 38;

    /** Athena, Spark and pandas all read microseconds, and Spark refuses nanoseconds. */
    private static final int TIMESTAMP_DIGITS = 6;

    /** Reads text such as {@code amount: decimal(18,2), ts: timestamp}. */
    static List<DeclaredColumn> parse(String text) {
        return Stream.of(COMMA_OUTSIDE_BRACKETS.split(text, -1))
                .map(DeclaredColumn::parseOne)
                .toList();
    }

    private static DeclaredColumn parseOne(String text) {
        int colon = text.indexOf(':', text.contains("<") ? 0 : text.lastIndexOf(':'));
        String name = text.substring(0, Math.max(0, colon)).strip();
        if (name.isEmpty()) {
            throw new InvalidValueException("it is not a name and a type", "Write it like amount: decimal(18,2)");
        }
        DeclaredColumn column = new DeclaredColumn(
                name.replace('.', '_'),
                text.substring(colon + 1).replaceAll("\\s", "").toLowerCase(Locale.ROOT));
        valueType(column.elementType());
        return column;
    }

    public TemplateColumn template() {
        return TemplateColumn.of(name, valueType(elementType()), !elementType().equals(type));
    }

    private String elementType() {
        Matcher array = ARRAY.matcher(type);
        return array.matches() ? array.group(1) : type;
    }

    private static ValueType valueType(String type) {
        return switch (type) {
            case "boolean" -> ValueType.of(Kind.BOOLEAN);
            case "tinyint" -> new ValueType(Kind.SIGNED, Byte.SIZE, 0);
            case "smallint" -> new ValueType(Kind.SIGNED, Short.SIZE, 0);
            case "int", "integer" -> new ValueType(Kind.SIGNED, Integer.SIZE, 0);
            case "bigint" -> new ValueType(Kind.SIGNED, Long.SIZE, 0);
            case "float", "real" -> ValueType.of(Kind.FLOAT);
            case "double" -> ValueType.of(Kind.DOUBLE);
            case "string", "varchar" -> ValueType.of(Kind.STRING);
            case "json" -> ValueType.of(Kind.JSON);
            case "date" -> ValueType.of(Kind.DATE);
            case "timestamp" -> new ValueType(Kind.TIMESTAMP, 0, TIMESTAMP_DIGITS);
            default -> {
                if (type.startsWith("decimal")) {
                    yield decimal(type);
                }
                throw new InvalidValueException("a roll-up does not write that type", remedy(type));
            }
        };
    }

    private static ValueType decimal(String type) {
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) {
            int digits = Integer.parseInt(decimal.group(1));
            int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
            if (digits >= 1 && digits <= MOST_DIGITS && scale <= digits) {
                return new ValueType(Kind.DECIMAL, digits, scale);
            }
        }
        throw new InvalidValueException(
                "a decimal needs its number of digits, from 1 to 38, and how many of those follow the point",
                "Write it like decimal(18,2), and in quotes within a YAML list");
    }

    private static String remedy(String type) {
        if (type.startsWith("struct") || type.startsWith("map")) {
            return "Objects are flattened, so declare each field, like position.lat: double";
        } else if (type.startsWith("varchar") || type.startsWith("char")) {
            return "Write string, which has no length";
        }
        return "Write boolean, tinyint, smallint, int, bigint, float, double, decimal(18,2), string, json, date or"
                + " timestamp, or an array of one of these, like array<string>";
    }
}
