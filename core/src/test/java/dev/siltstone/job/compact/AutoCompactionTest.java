package dev.siltstone.job.compact;

import static dev.siltstone.testing.TestLake.name;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.config.TableConfig;
import dev.siltstone.format.Clustering;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.Merger;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestRunner;
import dev.siltstone.testing.TestSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoCompactionTest {
    private static final TableConfig DAILY = autoCompacted(5, "0s", false);
    private static final TableConfig AUTO = autoCompacted(5, "0s", true);

    private TestLake lake;

    @BeforeEach
    void start(@TempDir Path scratch) {
        lake = new TestLake(scratch);
    }

    @ParameterizedTest
    @CsvSource({"20000, 40, 300, false, 90", "20000, 40, 300, true,  90", "7,     40, 300, false, 180"})
    void aDayOfWritesAndItsDailyRunsRewriteNoRowMoreThanThreeTimes(
            int batchFiles, int lateOneIn, int newTypeEvery, boolean clustered, int mostFilesAtMidnight) {
        WriteOptions options = WriteOptions.DEFAULT.withClustering(
                clustered ? new Clustering(SpaceFillingCurve.HILBERT, List.of("id")) : null, List.of());
        TableConfig daily = TestSettings.writing(autoCompacted(50, "10m", false), options);
        TableConfig openDay = TestSettings.writing(autoCompacted(50, "10m", true), options);
        Map<String, Integer> rewrites = new HashMap<>();
        Merger counting = (sources, settings, journal, scratch) -> {
            MergeResult result = new LineMerger().merge(sources, settings, journal, scratch);
            for (MergeResult.Merged output : result.outputs()) {
                LineMerger.rows(Files.readAllBytes(output.file())).forEach(row -> rewrites.merge(row, 1, Integer::sum));
            }
            return result;
        };
        TestRunner runner =
                new TestRunner(lake.worker(lake.store, "run"), counting, new BatchLimits(batchFiles, 1L << 30));
        Random random = new Random(6);
        List<String> written = new ArrayList<>();
        for (int minute = 1; minute <= 1440; minute++) {
            boolean late = lateOneIn > 0 && random.nextInt(lateOneIn) == 0 && minute > 90;
            int number = late ? 10_000 * (minute - 90) + minute : 10_000 * minute;
            lake.write(name(number), newTypeEvery == 0 ? "A" : "T" + number / 10_000 / newTypeEvery);
            written.addAll(List.of(name(number) + "#1", name(number) + "#2"));
            lake.pass(Duration.ofMinutes(1));
            if (minute % 15 == 0) {
                assertThat(runner.run(lake.job(openDay)).notes())
                        .noneMatch(note -> note.reason().needsAttention());
            }
        }
        assertThat(Collections.max(rewrites.values())).isEqualTo(2);
        assertThat(lake.names()).hasSizeLessThanOrEqualTo(mostFilesAtMidnight);

        lake.pass(Duration.ofHours(10));
        runner.run(lake.job(daily));
        lake.write(name(99_999_999), "A");
        written.addAll(List.of(name(99_999_999) + "#1", name(99_999_999) + "#2"));
        lake.pass(Duration.ofHours(1));
        runner.run(lake.job(daily));

        assertThat(Collections.max(rewrites.values())).isEqualTo(3);
        assertThat(lake.rows().stream().sorted())
                .isEqualTo(written.stream().sorted().toList());
        if (!clustered) {
            assertThat(lake.rows().stream()
                            .filter(row -> row.contains("0000.parquet"))
                            .toList())
                    .isSorted();
        }
    }

    @Test
    void onlyFilesThatAreOldEnoughCountTowardsTheThreshold() {
        TableConfig waiting = autoCompacted(5, "1h", true);
        lake.write("AAAA");
        lake.pass(Duration.ofHours(2));
        lake.write(name(50), "A");
        assertThat(lake.compact(waiting).totals().batches()).isZero();

        lake.pass(Duration.ofHours(2));
        lake.write(name(60), "A");
        lake.compact(waiting);

        assertThat(generations()).containsExactly(1, 0);
    }

    @Test
    void theTenthOutputMakesASecondGenerationWhichIsNeverTakenAgain() {
        gather(0, 9);
        assertThat(generations()).hasSize(9).containsOnly(1);

        gather(9, 111);

        assertThat(generations()).containsExactly(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1);
        assertThat(lake.rows()).hasSize(1110).isSorted();
    }

    @Test
    void theFilesOfTheTenthOutputJoinTheOtherNineInOneBatch() {
        gather(0, 9);
        for (int file = 0; file < 4; file++) {
            lake.write(name(900 + file), "A");
        }
        assertThat(lake.compact(AUTO).totals().batches()).isZero();

        lake.write(name(904), "A");

        assertThat(lake.compact(AUTO).totals().batches()).isOne();
        assertThat(generations()).containsExactly(2);
    }

    @Test
    void aLateFileBetweenOutputsGoesWithThem() {
        gather(0, 9);
        lake.write(name(350), "A");
        gather(9, 10);

        assertThat(generations()).containsExactly(2);
        assertThat(lake.rows()).hasSize(102).isSorted();
    }

    @Test
    void aThirdGenerationRestsForADayAndThenTakesItsLateFiles() {
        gather(0, 11);
        lake.compact(DAILY);
        lake.write(name(5000), "A");

        assertThat(lake.compact(DAILY).notes()).singleElement().asString().contains("three times in a day");
        assertThat(generations()).containsExactly(3, 0);

        lake.pass(Duration.ofDays(1));
        lake.compact(DAILY);

        assertThat(generations()).containsExactly(4);
    }

    /** Writes five files and runs, for each round. */
    private void gather(int from, int to) {
        for (int round = from; round < to; round++) {
            for (int file = 0; file < 5; file++) {
                lake.write(name(100 * round + file), "A");
            }
            lake.compact(AUTO);
        }
    }

    private static TableConfig autoCompacted(int files, String minAge, boolean openDay) {
        return TestSettings.lake("auto-compact", "true", "auto-files", String.valueOf(files), "min-age", minAge)
                .forTable("db/loans", false, openDay);
    }

    private List<Integer> generations() {
        return lake.names().stream().map(FileNames::generation).toList();
    }
}
