package dev.siltstone.stream.jsonl;

import dev.siltstone.format.write.TemplateColumn;
import dev.siltstone.format.write.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Bit flags for the JSON types of a value, and the column type that suits a field's values. */
final class JsonTypes {
    static final int BOOLEAN = 1;

    /** Fits both a long and a double. */
    static final int SAFE_INTEGER = 1 << 1;

    /** Fits a long, but not a double. */
    static final int LONG = 1 << 2;

    /** Too large for a long, but fits a decimal. */
    static final int BIG_INTEGER = 1 << 3;

    /** Written as a fraction, as 5.0 is, but also fits a long. */
    static final int WHOLE_FRACTION = 1 << 4;

    static final int FRACTION = 1 << 5;
    static final int STRING = 1 << 6;

    /** An object, a list within a list, or a number that every numeric type would round. */
    static final int OTHER = 1 << 7;

    /** Many writers put {@code {}} for no value, so it speaks for no type. */
    static final int EMPTY_OBJECT = 1 << 8;

    /** The types of a list's elements are in the bits above this one. */
    private static final int LIST = 1 << 9;

    private static final int ELEMENT_SHIFT = 10;

    /** The highest precision that Athena and Spark read. */
    static final int MAX_DECIMAL_DIGITS = 38;

    /** The types that are inferred, in the order that decides a tie. */
    private enum Inferred {
        NULL(ValueType.of(ValueType.Kind.NULL), 0),
        TEXT(ValueType.of(ValueType.Kind.STRING), STRING),
        BIGINT(new ValueType(ValueType.Kind.SIGNED, Long.SIZE, 0), SAFE_INTEGER | LONG),
        DOUBLE(ValueType.of(ValueType.Kind.DOUBLE), SAFE_INTEGER | WHOLE_FRACTION | FRACTION),
        DECIMAL(new ValueType(ValueType.Kind.DECIMAL, MAX_DECIMAL_DIGITS, 0), SAFE_INTEGER | LONG | BIG_INTEGER),
        TRUTH(ValueType.of(ValueType.Kind.BOOLEAN), BOOLEAN),
        JSON(ValueType.of(ValueType.Kind.JSON), OTHER);

        @SuppressWarnings("ImmutableEnumChecker") // A record of an enum and two numbers.
        final ValueType type;

        /** The values that speak for this type. */
        final int suggestedBy;

        Inferred(ValueType type, int suggestedBy) {
            this.type = type;
            this.suggestedBy = suggestedBy;
        }

        boolean suits(int types) {
            return (types & ~suggestedBy) == 0;
        }

        boolean holds(int types) {
            return switch (this) {
                case TEXT -> (types & (OTHER | EMPTY_OBJECT)) == 0;
                case BIGINT, DECIMAL -> suits(types & ~WHOLE_FRACTION);
                case JSON -> true;
                default -> suits(types);
            };
        }

        boolean suitsElements(int types) {
            boolean isMixed = Stream.of(values()).noneMatch(any -> any.suits(types));
            return isMixed ? this == ((types & (STRING | OTHER)) == STRING ? TEXT : JSON) : suits(types);
        }
    }

    private JsonTypes() {}

    static int listOf(int elements) {
        return LIST | elements << ELEMENT_SHIFT;
    }

    /**
     * The type that most values speak for, so that a few odd ones do not decide how the others read.
     *
     * @param counts how many values have each set of flags
     */
    static TemplateColumn commonest(String name, Map<Integer, Long> counts, boolean onlyLists) {
        Inferred withoutVotes = counts.containsKey(EMPTY_OBJECT) && !onlyLists ? Inferred.JSON : Inferred.NULL;
        TemplateColumn best = TemplateColumn.of(name, withoutVotes.type, onlyLists);
        long most = 0;
        for (boolean list : onlyLists ? List.of(true) : List.of(false, true)) {
            for (Inferred candidate : Inferred.values()) {
                long votes = counts.entrySet().stream()
                        .filter(seen -> isList(seen.getKey()) == list
                                && (list
                                        ? candidate.suitsElements(scalarsOf(seen.getKey()))
                                        : candidate.suits(seen.getKey())))
                        .mapToLong(Map.Entry::getValue)
                        .sum();
                if (votes > most) {
                    most = votes;
                    best = TemplateColumn.of(name, candidate.type, list);
                }
            }
        }
        return best;
    }

    /** Whether a column of an inferred type holds all values with these flags. */
    static boolean holdsAll(TemplateColumn column, Set<Integer> seen) {
        Inferred inferred = Stream.of(Inferred.values())
                .filter(any -> any.type.equals(column.type()))
                .findFirst()
                .orElseThrow();
        return (inferred == Inferred.JSON && !column.isList())
                || seen.stream()
                        .allMatch(types -> isList(types) == column.isList() && inferred.holds(scalarsOf(types)));
    }

    /** Whether a column of integers meets a fraction, and no integer that a double would round. */
    static boolean needsDoubles(TemplateColumn column, Set<Integer> seen) {
        int types = seen.stream()
                .filter(flags -> isList(flags) == column.isList())
                .mapToInt(JsonTypes::scalarsOf)
                .reduce(0, (first, second) -> first | second);
        ValueType.Kind kind = column.type().kind();
        return (kind == ValueType.Kind.SIGNED || kind == ValueType.Kind.UNSIGNED)
                && (types & (FRACTION | LONG | BIG_INTEGER)) == FRACTION;
    }

    private static boolean isList(int types) {
        return (types & LIST) != 0;
    }

    private static int scalarsOf(int types) {
        return isList(types) ? types >> ELEMENT_SHIFT : types;
    }
}
