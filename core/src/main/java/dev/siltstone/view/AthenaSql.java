package dev.siltstone.view;

import dev.siltstone.lake.CatalogTable;
import dev.siltstone.store.Location;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Athena's statements on tables. They are Hive's, and quote names with backticks. Views and queries are Trino's. */
final class AthenaSql {
    private AthenaSql() {}

    /** A table or a view in Glue. */
    record Name(String database, String table) {
        /** Letters, digits and underscores are all that Athena takes in the name of a view. */
        static String legal(String text) {
            return text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "_");
        }

        Name withSuffix(String suffix) {
            return new Name(database, legal(table) + suffix);
        }

        String inQuery() {
            return quoted(database) + "." + quoted(table);
        }

        private String inDdl() {
            return backticked(database) + "." + backticked(table);
        }

        @Override
        public String toString() {
            return database + "." + table;
        }
    }

    /** A name in a query or a view. */
    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String addColumns(Name table, List<CatalogTable.Column> columns) {
        return "ALTER TABLE " + table.inDdl() + " ADD COLUMNS (" + definitions(columns, ", ") + ")";
    }

    static String createTable(Name table, List<CatalogTable.Column> columns, Location folder) {
        return createTable(table.inDdl(), columns, List.of(), folder);
    }

    static String createTable(
            String quotedName,
            List<CatalogTable.Column> columns,
            List<CatalogTable.Column> partitions,
            Location folder) {
        return """
                CREATE EXTERNAL TABLE IF NOT EXISTS %s (
                  %s
                )%s
                STORED AS PARQUET
                LOCATION %s""".formatted(
                        quotedName,
                        definitions(columns, ",\n  "),
                        partitions.isEmpty() ? "" : "\nPARTITIONED BY (" + definitions(partitions, ", ") + ")",
                        literal(folder.text()));
    }

    /** Text in a statement on a table. */
    static String literal(String text) {
        return "'" + text.replaceAll("['\\\\]", "\\\\$0") + "'";
    }

    private static String definitions(List<CatalogTable.Column> columns, String separator) {
        return columns.stream()
                .map(column -> backticked(column.name()) + " " + column.type())
                .collect(Collectors.joining(separator));
    }

    static String backticked(String name) {
        return '`' + name.replace("`", "``") + '`';
    }
}
