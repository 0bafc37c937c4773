package dev.siltstone.stream.ingest;

import dev.siltstone.stream.jsonl.BadLineException;
import dev.siltstone.stream.jsonl.FieldPath;
import dev.siltstone.stream.jsonl.FlatMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The key or time field that the settings name. Most messages have the same fields as an earlier one. Not thread-safe. */
final class NamedField {
    private static final int MAX_REMEMBERED = 16;

    private final String role;
    private final String name;
    private final Map<List<FieldPath>, Optional<FieldPath>> found = new HashMap<>();

    NamedField(String role, String name) {
        this.role = role;
        this.name = name;
    }

    String name() {
        return name;
    }

    /** Throws {@link BadLineException} unless it is a string, a number or a boolean. */
    String textIn(FlatMessage message) {
        if (found.size() > MAX_REMEMBERED) {
            found.clear();
        }
        return found.computeIfAbsent(message.fields(), fields -> message.find(name))
                .flatMap(message::text)
                .orElseThrow(() -> new BadLineException(
                        "its %s '%s' is missing, null, a list or an object".formatted(role, name)));
    }
}
