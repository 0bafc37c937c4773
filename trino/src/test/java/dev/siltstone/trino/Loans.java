package dev.siltstone.trino;

import dev.siltstone.config.TableConfig;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.BloomSpec;
import dev.siltstone.format.Clustering;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.testing.TestSettings;
import dev.siltstone.trino.Warehouse.Day;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.Uncheck;

/** A day of the loan table that the benchmarks use. */
final class Loans {
    static final String COLUMNS = "op string, commit_time string, loan_id bigint, customer_id bigint,"
            + " reference string, status string, product string, branch string, officer string, details string,"
            + " principal decimal(18,2), balance decimal(18,2), rate double, term_months smallint, days_late int,"
            + " secured boolean, due_on date, created_at timestamp, updated_at timestamp, closed_at timestamp";

    private static final Instant MIDNIGHT = Instant.parse("2024-03-05T00:00:00Z");
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern(
                    "uuuuMMdd-HHmmssSSS'.parquet'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Loans() {}

    /** A new table with so many files, spread over the day. The same numbers give the same rows. */
    static Day day(Warehouse warehouse, int files, int rowsInFile) {
        Day day = warehouse.newDay(COLUMNS);
        generate(files, rowsInFile, (name, bytes) -> warehouse.put(day.folder().resolve(name), bytes));
        return day;
    }

    /** The same files in a local folder, in order. */
    static List<SourceFile> write(Path folder, int files, int rowsInFile) {
        return generate(files, rowsInFile, (name, bytes) -> Files.write(folder.resolve(name), bytes)).stream()
                .map(name -> new SourceFile(
                        name,
                        folder.resolve(name),
                        0,
                        folder.resolve(name).toFile().length()))
                .toList();
    }

    /** Returns the names of the files. */
    private static List<String> generate(int files, int rowsInFile, IOBiConsumer<String, byte[]> store) {
        return Warehouse.REQUESTS
                .atMost(4)
                .map(IntStream.range(0, files).boxed().toList(), index -> {
                    Instant time =
                            MIDNIGHT.plus(Duration.ofDays(1).multipliedBy(index).dividedBy(files));
                    String name = NAME.format(time);
                    Uncheck.accept(store, name, SampleFiles.changeFile(index, rowsInFile, time));
                    return name;
                });
    }

    static TableConfig laidOut(boolean clustered, boolean blooms) {
        return TestSettings.writing(
                Warehouse.SETTINGS,
                WriteOptions.DEFAULT.withClustering(
                        clustered ? new Clustering(SpaceFillingCurve.HILBERT, List.of("loan_id", "customer_id")) : null,
                        blooms ? List.of(new BloomSpec("reference", BloomSpec.DEFAULT_FPP, null)) : List.of()));
    }
}
