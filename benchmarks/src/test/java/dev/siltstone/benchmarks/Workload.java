package dev.siltstone.benchmarks;

import dev.siltstone.demo.SampleFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.IntStream;

/** One day of a loan table, and the targets for merging it, as multiples of DuckDB's time. */
enum Workload {
    QUIET(2_000, 20, 0.7, 2),
    BUSY(2_000, 1_000, 0.6, 1.8),
    SPECKS(20_000, 3, 0.05, 0.15);

    static final LocalDate DAY = LocalDate.of(2024, 3, 5);
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern(
                    "uuuuMMdd-HHmmssSSS'.parquet'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    final int files;
    final int rowsInFile;
    final double warmTarget;
    final double coldTarget;

    Workload(int files, int rowsInFile, double warmTarget, double coldTarget) {
        this.files = files;
        this.rowsInFile = rowsInFile;
        this.warmTarget = warmTarget;
        this.coldTarget = coldTarget;
    }

    /** Spreads so many files over the day. */
    void write(Path folder, int count) {
        IntStream.range(0, count).parallel().forEach(index -> {
            Instant time = time(index, count);
            try {
                Files.write(folder.resolve(NAME.format(time)), file(index, time));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    byte[] file(long seed, Instant time) {
        return this == SPECKS
                ? SampleFiles.wideFile(seed, rowsInFile, time)
                : SampleFiles.changeFile(seed, rowsInFile, time);
    }

    static String fileName(int index, int count) {
        return NAME.format(time(index, count));
    }

    private static Instant time(int index, int count) {
        return DAY.atStartOfDay(ZoneOffset.UTC)
                .toInstant()
                .plusMillis(Duration.ofDays(1).toMillis() * index / count);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
