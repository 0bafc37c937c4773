package dev.siltstone.view;

import dev.siltstone.lake.CatalogTable;
import dev.siltstone.store.Location;
import java.time.Year;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Athena's statement for a table of Parquet files in date folders, which needs no crawler and no upkeep. */
public final class DatedTableDdl {
    /**
     * A day's folder, perhaps with one key, and perhaps with hours inside. Athena reads a partition's subfolders. With a
     * key for each part of the date, one folder cannot show whether the others pad their numbers.
     */
    private static final Pattern DAYS = Pattern.compile("(?:(\\w+)=)?(yyyy[-_./]?MM[-_./]?dd)(?:/(?:\\w+=)?HH?)?");

    private DatedTableDdl() {}

    /**
     * The table has partition projection if its folders allow it. Otherwise it has no partitions, and reads every folder.
     *
     * @param pattern how its date folders are spelled, as in {@code yyyy/MM/dd}
     */
    public static String of(Location folder, List<CatalogTable.Column> columns, String pattern, Year first) {
        String table = AthenaSql.backticked(AthenaSql.Name.legal(folder.name()));
        Matcher days = DAYS.matcher(pattern);
        if (!days.matches()) {
            return AthenaSql.createTable(table, columns, List.of(), folder);
        }
        String key = days.group(1);
        String format = days.group(2);
        String partition = unused(key == null ? "day" : AthenaSql.Name.legal(key), columns);

        String start = format.replace("yyyy", first.toString()).replaceAll("MM|dd", "01");
        String template = folder.text() + (key == null ? "" : key + "=") + "${" + partition + "}/";
        // Tomorrow, since the folders' zone may be ahead of UTC.
        return AthenaSql.createTable(table, columns, List.of(new CatalogTable.Column(partition, "string")), folder)
                + """

                TBLPROPERTIES (
                  'projection.enabled' = 'true',
                  'projection.%1$s.type' = 'date',
                  'projection.%1$s.format' = '%2$s',
                  'projection.%1$s.range' = '%3$s,NOW+1DAYS',
                  'storage.location.template' = %4$s
                )""".formatted(partition, format, start, AthenaSql.literal(template));
    }

    private static String unused(String name, List<CatalogTable.Column> columns) {
        return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))
                ? unused(name + "_folder", columns)
                : name;
    }
}
