package dev.siltstone.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.job.Job;
import dev.siltstone.report.Folder;
import dev.siltstone.store.Location;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.InterceptedStore.Verb;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimatorTest {
    private static final Location TABLE = new Location("s3://lake/t/");
    private final MemoryStore store = new MemoryStore();

    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({
        "2024/03/05/, 2024-03-05",
        "2024/03/05/17/, 2024-03-05",
        "dt=2024-03-05/part/, 2024-03-05",
        "2024/03/, 2024-03-01",
        "other/,"
    })
    void aFolderHasTheFirstDayOfItsPeriod(String path, LocalDate day) {
        assertThat(inspect(path).plan().day()).isEqualTo(day);
    }

    @Test
    void aSizeOnABoundFallsInTheClassAbove() {
        for (int size : List.of(1, 4095, 4096, 16383, 16384)) {
            store.put(TABLE.resolve("2024/03/05/" + size), new byte[size]);
        }

        assertThat(inspect("2024/03/05/").plan().sizes().counts()).startsWith(2L, 2L, 1L, 0L);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "3145728, 1", "3145729, 3", "128000000, 20"})
    void aScanFetchesASmallFileWholeAndALargeOneInPieces(long size, long gets) {
        assertThat(ScanRequests.gets(size)).isEqualTo(gets);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, false", "0, 5, false", "0, 5, true", "0, 1500, false", "5, 0, false", "5, 3, false"})
    void theEstimateIsWhatARealRunRequests(int mergedEarlier, int files, String noBackup) {
        TestLake lake = new TestLake(scratch);
        Instant now = lake.now();
        MemoryStore s3 = new MemoryStore(1000, () -> now);
        Job job = lake.job(TestSettings.table("min-age", "0s", "no-backup", noBackup));
        write(s3, 0, mergedEarlier);
        lake.runner(s3, "earlier").run(job);
        write(s3, mergedEarlier, files);
        RunEstimator planning =
                new RunEstimator(s3, TestSettings.lake("state", TestLake.STATE.text()), Fanout.SERIAL, scratch);
        RunEstimate estimate = planning.estimate(planning.inspect(job, now));
        Map<Verb, Long> sent = new EnumMap<>(Verb.class);
        // S3Store asks twice for each batch whether it must read tags and ACLs. A store in memory has no need to.
        sent.put(Verb.OPEN, files == 0 ? 0L : 2L);
        InterceptedStore counting = new InterceptedStore(s3, (verb, location, call) -> {
            sent.merge(
                    verb == Verb.DELETE_ALL ? Verb.DELETE : verb == Verb.ACCESS ? Verb.OPEN : verb,
                    verb == Verb.ACCESS ? 2L : 1L,
                    Long::sum);
            return call.get();
        });

        lake.runner(counting, "run").run(job);

        assertThat(estimate.filesAfter()).isEqualTo(s3.files(TestLake.FOLDER).size());
        assertThat(estimate.usage().requests())
                .isEqualTo(new RequestCounts(
                        sent.getOrDefault(Verb.LIST, 0L),
                        sent.getOrDefault(Verb.OPEN, 0L),
                        sent.getOrDefault(Verb.PUT, 0L),
                        sent.getOrDefault(Verb.COPY, 0L),
                        sent.getOrDefault(Verb.DELETE, 0L)));
    }

    private static void write(MemoryStore s3, int first, int files) {
        for (int file = first; file < first + files; file++) {
            s3.put(TestLake.FOLDER.resolve(TestLake.name(file)), LineMerger.file("A", List.of("row " + file)));
        }
    }

    private FolderEstimator inspect(String path) {
        Instant now = Instant.EPOCH.plus(Duration.ofDays(1));
        JobSpec spec = new JobSpec(new Folder("t", TABLE.resolve(path)), TABLE, TestSettings.table(), false, now);
        return new RunEstimator(store, TestSettings.lake(), Fanout.SERIAL, scratch)
                .inspect(new Job.Compact(spec, null), now);
    }
}
