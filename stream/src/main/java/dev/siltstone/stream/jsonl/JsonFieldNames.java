package dev.siltstone.stream.jsonl;

import java.util.Locale;

/** Compares column names. Athena and Spark ignore case, so {@code id} and {@code ID} clash. */
final class JsonFieldNames {
    private JsonFieldNames() {}

    static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
