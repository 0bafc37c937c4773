package dev.siltstone.format.footerkey;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The footer key in which a roll-up says which column holds each JSON field. Only later roll-ups read it, so it never keeps
 * files apart.
 *
 * @param columns by each field's JSON pointer, in the order in which the fields got them
 */
public record FieldsFooterKey(Map<String, String> columns) implements FooterKey {
    public static final String NAME = "siltstone.fields";

    /** A text that is absent, or is no JSON object, names no field. */
    public static FieldsFooterKey parse(@Nullable String text) {
        Map<String, String> columns = new LinkedHashMap<>();
        try {
            FooterKeyJson.parseObject(text == null ? "{}" : text)
                    .forEachEntry((pointer, column) -> columns.put(pointer, column.stringValue()));
        } catch (RuntimeException notInItsFormat) {
            columns.clear();
        }
        return new FieldsFooterKey(columns);
    }

    /** The next file is the later one, so its columns win. */
    @Override
    public FooterKey mergeWith(FooterKey next) {
        Map<String, String> both = new LinkedHashMap<>(columns);
        both.putAll(((FieldsFooterKey) next).columns);
        return new FieldsFooterKey(both);
    }

    @Override
    public boolean isRedundant() {
        return true;
    }

    @Override
    public String text() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        columns.forEach(json::put);
        return FooterKeyJson.json(json);
    }
}
