package dev.siltstone.stream.ingest;

import dev.siltstone.stream.jsonl.FieldPath;
import dev.siltstone.stream.jsonl.FlatMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which field has which flat name in a landing. Fields are only ever added, so no name changes.
 *
 * @param names by the fields' JSON pointers
 */
record FlatNames(Map<String, String> names) {
    static final FlatNames NONE = new FlatNames(Map.of());

    /** A feed that uses values as field names must not grow the record without end. */
    static final int MAX_CHARS = 256 << 10;

    private static final FieldPath RECORD_ID = FieldPath.MESSAGE.child(FlatMessage.RECORD_ID);

    FlatNames {
        names = Map.copyOf(names);
    }

    boolean hasAll(List<FieldPath> fields) {
        return fields.stream().allMatch(field -> names.containsKey(field.pointer()));
    }

    /** A full record takes no more fields. The last message's may take it past the limit. */
    boolean hasRoom() {
        return names.entrySet().stream()
                        .mapToInt(
                                name -> name.getKey().length() + name.getValue().length())
                        .sum()
                < MAX_CHARS;
    }

    /** A field that found no room gets a suffix that every writer can work out alone. */
    String nameOf(FieldPath field) {
        String name = names.get(field.pointer());
        return name != null
                ? name
                : field.flatName() + "_" + LandingFileName.hash(field.pointer()).substring(0, 12);
    }

    /** A new field gets its own flat name if that is free, or else the lowest free suffix from _2 up. */
    FlatNames with(List<FieldPath> fields) {
        Map<String, String> all = new HashMap<>(names);
        Set<String> taken = new HashSet<>(names.values());
        taken.add(FlatMessage.RECORD_ID);
        List<FieldPath> clashing = new ArrayList<>();
        for (FieldPath field : fields.stream()
                .filter(field -> !names.containsKey(field.pointer()))
                .sorted(FieldPath.PRIORITY)
                .toList()) {
            if (taken.add(field.flatName()) || field.equals(RECORD_ID)) {
                all.put(field.pointer(), field.flatName());
            } else {
                clashing.add(field);
            }
        }
        for (FieldPath field : clashing) {
            String stem = field.flatName() + "_";
            int suffix = 2;
            while (!taken.add(stem + suffix)) {
                suffix++;
            }
            all.put(field.pointer(), stem + suffix);
        }
        return new FlatNames(all);
    }
}
