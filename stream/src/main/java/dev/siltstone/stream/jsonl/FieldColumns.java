package dev.siltstone.stream.jsonl;

import static dev.siltstone.stream.jsonl.JsonFieldNames.lowerCase;

import dev.siltstone.batch.ConversionResult;
import dev.siltstone.format.footerkey.FieldsFooterKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says which column holds each field. Athena and Spark ignore letter case, so {@code s} and {@code S} clash, as do {@code
 * a.b} and {@code a_b}. Such fields are taken for spellings of one field until a message has both. From then on each has
 * a column of its own, which the outputs' footers pass on to later days.
 */
final class FieldColumns {
    /** In the order in which the fields got their columns. */
    private final Map<FieldPath, String> assigned;

    /** The spelling of each existing column, by its name in lower case. */
    private final Map<String, String> existing;

    private FieldColumns(Map<FieldPath, String> assigned, Map<String, String> existing) {
        this.assigned = assigned;
        this.existing = existing;
    }

    /** The footer key is absent from other writers' files, and from those of earlier releases. */
    static FieldColumns of(@Nullable String footerKey, Collection<String> columns) {
        Map<FieldPath, String> assigned = new LinkedHashMap<>();
        FieldsFooterKey.parse(footerKey)
                .columns()
                .forEach((pointer, column) -> assigned.put(new FieldPath(pointer), column));
        Map<String, String> existing = new HashMap<>();
        columns.forEach(column -> existing.putIfAbsent(lowerCase(column), column));
        return new FieldColumns(assigned, existing);
    }

    Map<FieldPath, String> assigned() {
        return assigned;
    }

    /** The column's name, in any letter case. */
    String columnOf(FieldPath field) {
        String known = assigned.get(field);
        if (known != null) {
            return known;
        }
        String name = field.flatName();
        String suffixed = name + "_2";
        // A table with the columns s and S_2 has met both fields, even if its footer does not say so.
        boolean wasSeparated = !name.equals(existing.getOrDefault(lowerCase(name), name)) && isSpare(suffixed);
        return wasSeparated || lowerCase(name).equals(ConversionResult.RESCUE_COLUMN) ? suffixed : name;
    }

    /**
     * Gives separate columns to fields that have met in a message.
     *
     * @param inUse the lower-case names of the columns that the messages fill
     */
    FieldColumns separating(Collection<FieldPath> met, Set<String> inUse) {
        Map<String, List<FieldPath>> byColumn = new LinkedHashMap<>();
        Map<FieldPath, Integer> seniority = new HashMap<>();
        assigned.keySet().forEach(field -> seniority.put(field, seniority.size()));
        met.stream()
                .sorted(Comparator.comparing((FieldPath field) ->
                                !lowerCase(field.flatName()).equals(lowerCase(columnOf(field))))
                        .thenComparing(field -> seniority.getOrDefault(field, Integer.MAX_VALUE))
                        .thenComparing(field -> !field.flatName().equals(existing.get(lowerCase(field.flatName()))))
                        .thenComparing(FieldPath.PRIORITY))
                .forEach(field -> byColumn.computeIfAbsent(lowerCase(columnOf(field)), any -> new ArrayList<>())
                        .add(field));

        Set<String> taken = new HashSet<>(inUse);
        taken.addAll(existing.keySet());
        assigned.values().forEach(column -> taken.add(lowerCase(column)));
        Set<String> given = new HashSet<>(byColumn.keySet());
        Map<FieldPath, String> changed = new LinkedHashMap<>(assigned);
        for (List<FieldPath> fields : byColumn.values()) {
            changed.put(fields.get(0), columnOf(fields.get(0)));
            int suffix = 2;
            for (FieldPath field : fields.subList(1, fields.size())) {
                String name;
                do {
                    name = field.flatName() + "_" + suffix++;
                } while ((taken.contains(lowerCase(name)) && !isSpare(name)) || !given.add(lowerCase(name)));
                changed.put(field, name);
            }
        }
        return new FieldColumns(changed, existing);
    }

    /** Whether the column exists with this spelling, and holds at most a field that was landed under that very name. */
    private boolean isSpare(String column) {
        return column.equals(existing.get(lowerCase(column)))
                && assigned.entrySet().stream()
                        .noneMatch(field -> field.getValue().equals(column)
                                && !field.getKey().equals(FieldPath.MESSAGE.child(column)));
    }
}
