package dev.siltstone.job.compact;

import static dev.siltstone.testing.TestLake.FOLDER;
import static dev.siltstone.testing.TestLake.SETTINGS;
import static dev.siltstone.testing.TestLake.STATE;
import static dev.siltstone.testing.TestLake.name;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.config.TableConfig;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.job.Job;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.FolderReport;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestRunner;
import dev.siltstone.testing.TestSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest {
    @Test
    void aRunBesideALiveWriterEndsWithTheFilesThatWereOldEnoughWhenItStarted(@TempDir Path folder) {
        for (Duration minAge : List.of(Duration.ZERO, Duration.ofSeconds(30))) {
            TestLake live = new TestLake(folder);
            live.write("AAA");
            live.pass(Duration.ofMinutes(1));
            AtomicInteger written = new AtomicInteger(100);
            InterceptedStore writing = new InterceptedStore(live.store, (verb, location, call) -> {
                if (verb == InterceptedStore.Verb.COPY) {
                    live.pass(Duration.ofMinutes(1));
                    live.write(TestLake.name(written.incrementAndGet()), "A");
                    assertThat(written).hasValueLessThan(120);
                }
                return call.get();
            });

            FolderReport report =
                    live.runner(writing, "run").run(live.job(TestSettings.table("min-age", minAge.toSeconds() + "s")));

            assertThat(report.totals().batches()).isOne();
            assertThat(report.totals().filesIn()).isEqualTo(3);
            assertThat(report.notes()).isEmpty();
            assertThat(live.names()).hasSize(1 + written.get() - 100);
        }
    }

    private TestLake lake;

    @BeforeEach
    void createLake(@TempDir Path scratch) {
        lake = new TestLake(scratch);
    }

    @Test
    void aFolderBecomesOneFileAndTheStateOneJournalAndOneArchive() {
        lake.write("AAAAA");
        List<String> rows = lake.rows();

        FolderReport report = lake.compact();

        assertThat(lake.names())
                .singleElement()
                .asString()
                .matches("20240305-000000050_merged-0001-\\d+-00001.parquet");
        assertThat(lake.rows()).isEqualTo(rows);
        assertThat(report.totals())
                .extracting(Totals::filesIn, Totals::filesOut, Totals::rows)
                .containsExactly(5L, 1L, 10L);
        assertThat(lake.contents(STATE).keySet())
                .satisfiesExactly(
                        archive -> assertThat(archive).matches("backups/s3/lake/db/loans/2024/03/05/\\d+.tar.zst"),
                        journal -> assertThat(journal).matches("journals/s3/lake/db/loans/2024/03/05/\\d+.json"));
    }

    @ParameterizedTest
    @CsvSource({"AAAA, 100, 1", "AABBA, 100, 3", "ABABAB, 100, 6", "AAAAA, 3, 4", "AA, 1, 4"})
    void aSecondRunChangesNothing(String types, long maxRows, int outputs) {
        TableConfig settings = TestSettings.writing(SETTINGS, WriteOptions.DEFAULT.withMaxRows(maxRows));
        lake.write(types);
        List<String> rows = lake.rows();
        lake.compact(settings);
        Map<String, String> state = lake.contents(STATE);

        assertThat(lake.compact(settings).totals()).isEqualTo(Totals.NONE);

        assertThat(lake.names()).hasSize(outputs);
        assertThat(lake.rows()).isEqualTo(rows);
        assertThat(lake.contents(STATE)).isEqualTo(state);
    }

    @Test
    void aLateFileIsMergedWithItsNeighbourAlone() {
        lake.write("AABB");
        lake.compact();
        String first = lake.names().get(0);
        lake.write(name(90), "B");
        List<String> rows = lake.rows();

        assertThat(lake.compact().totals().batches()).isEqualTo(1);

        assertThat(lake.names())
                .hasSize(2)
                .startsWith(first)
                .last()
                .asString()
                .startsWith("20240305-000000090_merged-0002");
        assertThat(lake.rows()).isEqualTo(rows);
    }

    @Test
    void aFolderOfSeveralBatchesEndsAsOneFileAndCountsEachRowOnce() {
        lake.write("AAAAAAAAAA");
        List<String> rows = lake.rows();
        TestRunner runner =
                new TestRunner(lake.worker(lake.store, "run"), new LineMerger(), new BatchLimits(4, 1 << 20));

        Totals totals = runner.run(lake.job(SETTINGS)).totals();

        assertThat(lake.rows()).isEqualTo(rows);
        assertThat(totals)
                .extracting(Totals::batches, Totals::filesIn, Totals::filesOut, Totals::rows)
                .containsExactly(3L, 10L, 1L, 20L);
    }

    @Test
    void damageIsReportedByEveryRunButFetchedOnceAndItsRemovalLetsTheNeighboursMerge() {
        lake.write("AAAAA");
        lake.store.put(FOLDER.resolve(name(30)), "A -".getBytes(UTF_8));
        lake.compact();
        Map<String, String> state = lake.contents(STATE);

        assertThat(lake.compact().notes()).singleElement().satisfies(note -> {
            assertThat(note.reason()).isEqualTo(NoteReason.DAMAGED);
            assertThat(note.message()).contains(FOLDER + name(30), "it is cut short", "Replace it");
        });
        assertThat(lake.contents(STATE)).isEqualTo(state);
        assertThat(lake.names()).hasSize(3);

        lake.store.remove(FOLDER.resolve(name(30)));
        assertThat(lake.compact().notes()).isEmpty();
        assertThat(lake.names()).hasSize(1);
    }

    @Test
    void withoutABackupOnlyTheJournalStays() {
        lake.write("AAA");

        lake.compact(TestSettings.table("min-age", "0s", "no-backup", "true"));

        assertThat(lake.names()).hasSize(1);
        assertThat(lake.contents(STATE).keySet()).singleElement().asString().startsWith("journals/");
    }

    @Test
    void outputsAndArchivesKeepTheirInputsKey() {
        List<String> keys = List.of("old", "old", "lone", "new", "new");
        for (int i = 0; i < keys.size(); i++) {
            lake.store.put(
                    FOLDER.resolve(name(i)),
                    LineMerger.file("A", List.of("row " + i)),
                    new Encryption("aws:kms", keys.get(i), false),
                    ObjectAccess.DEFAULT);
        }

        lake.compact();

        assertThat(keysBelow(FOLDER)).containsExactly("old", "lone", "new");
        assertThat(keysBelow(STATE.resolve("backups/"))).containsExactly("old", "new");
        assertThat(lake.compact().totals()).isEqualTo(Totals.NONE);
    }

    @Test
    void aFileInAnArchiveTierThatTheListingDoesNotShowIsLeftAlone() {
        lake.write("AAAAA");
        List<String> rows = lake.rows();
        ObjectStore tiered = new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.OPEN && location.name().equals(name(30))) {
                throw InterceptedStore.failure(StoreException.Kind.ARCHIVED, location);
            }
            return call.get();
        });

        FolderReport report = lake.runner(tiered, "run").run(lake.job(SETTINGS));

        assertThat(report.notes()).extracting(Note::reason).containsExactly(NoteReason.ARCHIVED);
        assertThat(lake.names()).hasSize(3).contains(name(30));
        assertThat(lake.rows()).isEqualTo(rows);
    }

    @Test
    void anyNamesTypesAndLimitsKeepTheOrderOfTheRows(@TempDir Path scratch) {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            lake = new TestLake(scratch);
            Set<String> used = new HashSet<>();
            for (int round = 0; round < 3; round++) {
                for (int file = 0; file < 5; file++) {
                    String extension = random.nextBoolean() ? ".parquet" : "";
                    String stem = "é+%" + random.nextInt(10) + "1".repeat(random.nextInt(3));
                    if (used.add(stem + extension)) {
                        lake.write(stem + extension, random.nextInt(4) == 0 ? "B" : "A");
                    }
                }
                List<String> rows = lake.rows();
                Job job = lake.job(
                        TestSettings.writing(SETTINGS, WriteOptions.DEFAULT.withMaxRows(1 + random.nextInt(9))));
                TestRunner runner = new TestRunner(
                        lake.worker(lake.store, "run"),
                        new LineMerger(),
                        new BatchLimits(2 + random.nextInt(6), 1 << 20));

                assertThat(runner.run(job).notes()).as("seed %d", seed).isEmpty();
                assertThat(lake.rows()).as("seed %d", seed).isEqualTo(rows);
                assertThat(runner.run(job).totals()).as("seed %d", seed).isEqualTo(Totals.NONE);
            }
        }
    }

    private List<String> keysBelow(Location folder) {
        return encryptionBelow(folder).stream().map(Encryption::kmsKey).toList();
    }

    private List<Encryption> encryptionBelow(Location folder) {
        return lake.store.list(folder, Listing.Depth.ALL).objects().stream()
                .map(file ->
                        lake.store.open(file.location(), null).orElseThrow().encryption())
                .toList();
    }

    @Test
    void aFolderOfManyBatchesIsNotListedWholeForEach() {
        lake.write("A".repeat(400));
        AtomicInteger pages = new AtomicInteger();
        ObjectStore counting = new InterceptedStore(lake.store, (verb, location, call) -> {
            pages.addAndGet(verb == InterceptedStore.Verb.LIST && FOLDER.contains(location) ? 1 : 0);
            return call.get();
        });

        new TestRunner(lake.worker(counting, "run"), new LineMerger(), new BatchLimits(20, 1 << 20))
                .run(lake.job(SETTINGS));

        assertThat(lake.names()).hasSize(1);
        // The folder is 100 pages long, and each batch looks at its own part five times.
        assertThat(pages).hasValueLessThan(800);
    }

    @Test
    void filesUnderS3sOwnKeyLeaveTheArchiveToTheStateBucketsDefault() {
        Encryption plain = new Encryption("AES256", null, false);
        for (int i = 0; i < 2; i++) {
            lake.store.put(FOLDER.resolve(name(i)), LineMerger.file("A", List.of("row")), plain, ObjectAccess.DEFAULT);
        }

        lake.compact();

        assertThat(encryptionBelow(FOLDER)).containsExactly(plain);
        assertThat(encryptionBelow(STATE.resolve("backups/"))).containsExactly(Encryption.DEFAULT);
    }
}
