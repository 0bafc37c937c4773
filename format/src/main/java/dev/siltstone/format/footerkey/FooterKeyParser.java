package dev.siltstone.format.footerkey;

import dev.siltstone.format.schema.Schema;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Parses footer keys, from any thread. Neighbouring files mostly share their texts, so recent ones are kept. */
public final class FooterKeyParser {
    /** In characters. Parsed, a text takes some twenty times as much. */
    static final int MAX_PARSED_LENGTH = 4 << 20;

    private static final int MAX_CACHED_CHARACTERS = 1 << 20;

    /** Enough for all the footer keys of one file, however long they are. */
    private static final int MIN_CACHED_TEXTS = 4;

    /** These say only who wrote a file. */
    private static final Set<String> INFORMATIONAL = Set.of(
            "writer.model.name",
            "com.databricks.spark.clusterId",
            "com.databricks.spark.jobGroupId",
            "com.databricks.spark.sparkImageLabel",
            "com.databricks.spark.writeTimestamp");

    private final Map<Text, Optional<FooterKeyJson>> recent = new HashMap<>();
    private long cachedCharacters;

    private record Text(FooterKeyFormat format, String text) {}

    public FooterKeys parse(Map<String, String> keyValues, Schema schema, long rows) {
        Map<String, FooterKey> keys = parseEach(keyValues, schema, rows);
        return new FooterKeys(
                keys,
                keys.get(FooterKeyFormat.ARROW) instanceof SchemaFooterKey arrow
                        ? parseEach(ArrowSchemaFormat.embeddedKeys(arrow.first()), schema, rows)
                        : Map.of());
    }

    private Map<String, FooterKey> parseEach(Map<String, String> keyValues, Schema schema, long rows) {
        Map<String, FooterKey> keys = new TreeMap<>();
        keyValues.forEach((name, text) -> {
            FooterKeyFormat format = FooterKeyFormat.of(name);
            if (format != null) {
                keys.put(
                        name,
                        content(new Text(format, text))
                                .map(content -> SchemaFooterKey.of(format, text, content, schema, rows))
                                .orElseGet(() -> new FooterKey.Unparsed(text, schema)));
            } else if (name.equals(FieldsFooterKey.NAME)) {
                keys.put(name, FieldsFooterKey.parse(text));
            } else if (INFORMATIONAL.contains(name) || CalendarMetadata.KEYS.contains(name)) {
                keys.put(name, new FooterKey.Informational(text));
            } else if (!FooterKeys.OWN.contains(name)) {
                keys.put(name, new FooterKey.Unknown(text));
            }
        });
        return keys;
    }

    private synchronized Optional<FooterKeyJson> content(Text key) {
        if (key.text().length() > MAX_PARSED_LENGTH) {
            return Optional.empty();
        }
        if (cachedCharacters > MAX_CACHED_CHARACTERS && recent.size() >= MIN_CACHED_TEXTS && !recent.containsKey(key)) {
            recent.clear();
            cachedCharacters = 0;
        }
        return recent.computeIfAbsent(key, this::parse);
    }

    private Optional<FooterKeyJson> parse(Text key) {
        cachedCharacters += key.text().length();
        try {
            return Optional.of(key.format().parse(key.text()));
        } catch (RuntimeException notInItsFormat) {
            return Optional.empty();
        }
    }
}
