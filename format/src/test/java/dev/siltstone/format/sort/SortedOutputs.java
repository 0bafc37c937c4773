package dev.siltstone.format.sort;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.Clustering;
import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.MergeFixture;
import dev.siltstone.format.schema.LineageColumns;
import dev.siltstone.testing.DuckDb;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** What the tests of sorting share: settings, and DuckDB's view of a merge's outputs. */
public final class SortedOutputs {
    private SortedOutputs() {}

    public static WriteOptions by(SpaceFillingCurve curve, String... keys) {
        return WriteOptions.DEFAULT.withClustering(new Clustering(curve, List.of(keys)), List.of());
    }

    /** For after FROM. It adds the columns {@code file_index} and {@code file_row_number}. */
    static String table(List<Path> files) {
        return "read_parquet(%s, union_by_name = true, file_row_number = true)".formatted(list(files));
    }

    /** As it is stored: parquet-java's own view has no sorting columns. */
    public static FileMetaData footer(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = Bytes.intAt(bytes, bytes.length - 8);
        return Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
    }

    static long firstPageRows(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int offset = (int) footer(file).row_groups.get(0).columns.get(0).offset_index_offset;
        return Util.readOffsetIndex(new ByteArrayInputStream(bytes, offset, bytes.length))
                .page_locations
                .get(1)
                .first_row_index;
    }

    private static String list(List<Path> files) {
        return files.stream().map(DuckDb::literal).toList().toString();
    }

    /** Where each row came from, in the order given, or else as the rows lie. */
    static List<List<Object>> origins(List<Path> files, String order) {
        return DuckDb.query("SELECT _source_file, _source_row FROM %s ORDER BY %s"
                .formatted(table(files), order.isEmpty() ? "file_index, file_row_number" : order));
    }

    /** The rows without the columns that clustering adds, in the order that those tell. */
    static List<Map<String, String>> inChangeOrder(List<Path> files) {
        List<Map<String, String>> rows = new ArrayList<>(MergeFixture.rows(files));
        rows.sort(Comparator.<Map<String, String>, String>comparing(row -> row.get(LineageColumns.FILE))
                .thenComparing(row -> Long.valueOf(row.get(LineageColumns.ROW).split(":", 2)[1])));
        rows.forEach(row -> row.keySet().removeIf(LineageColumns::isReservedName));
        return rows;
    }
}
