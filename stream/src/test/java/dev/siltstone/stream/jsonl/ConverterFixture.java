package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.siltstone.Fanout;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.RowConverter;
import dev.siltstone.format.Bytes;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.write.TemplateColumn;
import dev.siltstone.store.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Converts JSON Lines to Parquet, and reads the result with DuckDB. */
final class ConverterFixture {
    private final Path folder;
    RowConverter converter = new JsonToParquetConverter(Fanout.ofThreads(2));
    WriteOptions output = WriteOptions.DEFAULT;
    Map<String, Long> skipBytes = Map.of();

    @Nullable
    Path model;

    boolean pinned;
    List<TemplateColumn> declared = List.of();

    ConverterFixture(Path folder) {
        this.folder = folder;
    }

    ConversionResult convertLines(String... lines) throws IOException {
        return convertFiles(String.join("\n", lines).replace('\'', '"').getBytes(UTF_8));
    }

    /** The files are named 0, 1 and so on, and are concatenated on disk, as a batch downloads them. */
    ConversionResult convertFiles(byte[]... files) throws IOException {
        Path all = Files.createTempFile(folder, "sources", "");
        List<SourceFile> sources = new ArrayList<>();
        for (byte[] file : files) {
            sources.add(new SourceFile(Integer.toString(sources.size()), all, Files.size(all), file.length));
            Files.write(all, file, StandardOpenOption.APPEND);
        }
        return converter.convert(
                sources, new ConversionResult.Request(output, "journal", model, pinned, declared, skipBytes), folder);
    }

    /** Passes only the file's footer, as a roll-up does. */
    void useSchemaOf(Path parquet) throws IOException {
        byte[] bytes = Files.readAllBytes(parquet);
        model = Files.writeString(Files.createTempFile(folder, "model", ""), "PAR1");
        int start = bytes.length - 8 - Bytes.intAt(bytes, bytes.length - 8);
        Files.write(model, Arrays.copyOfRange(bytes, start, bytes.length), StandardOpenOption.APPEND);
    }

    void useSchemaOfQuery(String select) throws IOException, SQLException {
        Path file = folder.resolve("model.parquet");
        query("copy (%s) to '%s'".formatted(select, file));
        useSchemaOf(file);
    }

    static Path file(ConversionResult conversion) {
        return conversion.result().outputs().get(0).file();
    }

    static List<String> types(ConversionResult conversion) throws SQLException {
        return query("select column_name || ' ' || column_type from (describe from '%s')".formatted(file(conversion)));
    }

    static List<String> rows(ConversionResult conversion) throws SQLException {
        return query("select columns(*)::varchar from " + table(conversion));
    }

    static String table(ConversionResult conversion) {
        return conversion.result().outputs().stream()
                .map(merged -> "'" + merged.file() + "'")
                .collect(Collectors.joining(",", "read_parquet([", "])"));
    }

    static List<RejectedLine> rejects(ConversionResult conversion) throws IOException {
        return Files.readAllLines(requireNonNull(conversion.rejects())).stream()
                .map(line -> Json.MAPPER.readValue(line, RejectedLine.class))
                .toList();
    }

    static List<String> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("set autoinstall_known_extensions = false");
            List<String> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> values = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        values.add(String.valueOf(result.getString(column)));
                    }
                    rows.add(String.join("|", values));
                }
            }
            return rows;
        }
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
