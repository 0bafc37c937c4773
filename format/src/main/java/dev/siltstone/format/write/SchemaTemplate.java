package dev.siltstone.format.write;

import dev.siltstone.SiltstoneException;
import dev.siltstone.format.RejectedFileException;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.footerkey.FieldsFooterKey;
import dev.siltstone.format.footerkey.FooterKeyFormat;
import dev.siltstone.format.footerkey.FooterKeyParser;
import dev.siltstone.format.footerkey.FooterKeys;
import dev.siltstone.format.read.Footer;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.read.SourceFileInput;
import dev.siltstone.format.schema.Field;
import dev.siltstone.format.schema.LineageColumns;
import dev.siltstone.format.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The columns that a {@link RowWriter} gives its files, usually taken from an existing file.
 *
 * @param keyValues the footer keys that new files inherit
 */
public record SchemaTemplate(List<TemplateColumn> columns, Map<String, String> keyValues) {
    public static final SchemaTemplate NONE = new SchemaTemplate(List.of(), Map.of());

    /**
     * Readers take time zones, categories and nullable integers from the first three, which are valid only for the same columns.
     */
    private static final Set<String> INHERITED_KEYS =
            Set.of(FooterKeyFormat.ARROW, FooterKeyFormat.PANDAS, FooterKeyFormat.SPARK, FieldsFooterKey.NAME);

    /** Reads only the footer. Unless the schema is pinned, every column becomes nullable. */
    public static SchemaTemplate read(Path file, boolean pinned) throws IOException {
        Footer footer;
        try {
            footer = new FooterReader().readDetached(new SourceFileInput(SourceFile.of(file), 0));
        } catch (RejectedFileException rejection) {
            throw new SiltstoneException(
                    "Could not read the Parquet file that gives the schema",
                    rejection.rejected().why(),
                    "Pin the landing's schema to a readable Parquet file");
        }

        List<TemplateColumn> columns = footer.schema().fields().values().stream()
                .filter(field -> !(footer.hasOrderColumns() && LineageColumns.isReservedName(field.name())))
                .map(field -> pinned ? new TemplateColumn(field) : nullable(field))
                .toList();
        Map<String, String> keyValues = new TreeMap<>(footer.keyValues());
        keyValues.keySet().retainAll(pinned ? INHERITED_KEYS : Set.of(FieldsFooterKey.NAME));
        return new SchemaTemplate(columns, keyValues);
    }

    /** What the footer keys say about the columns, without what they say about the template file's rows. */
    FooterKeys keysFor(Schema schema) {
        return new FooterKeyParser().parse(keyValues, schema, 0).forNewRows(INHERITED_KEYS);
    }

    /** A bare repeated column cannot be made nullable, so it starts afresh. */
    private static TemplateColumn nullable(Field field) {
        return field.isRepeated()
                ? TemplateColumn.of(field.name(), ValueType.of(ValueType.Kind.NULL), true)
                : new TemplateColumn(field.nullable());
    }
}
