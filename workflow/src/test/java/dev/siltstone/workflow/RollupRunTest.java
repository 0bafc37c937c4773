package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.UsageException;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.AcceptableRisk;
import dev.siltstone.config.Selection;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.guard.BucketRuleFilter;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.guard.ReplicationRule;
import dev.siltstone.job.JobFinder;
import dev.siltstone.job.JobRequest;
import dev.siltstone.journal.StatePaths;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.Catalog;
import dev.siltstone.lake.FileNames;
import dev.siltstone.lake.StoredFooters;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.Folder;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.stream.jsonl.JsonToParquetConverter;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollupRunTest {
    private static final Location FROM = Location.s3("ships", "landing/");
    private static final Location TARGET = Location.s3("ships", "ais/");
    private static final String AIS = "landings: {ais: {from: \"" + FROM + "\", target: \"" + TARGET + "\"}}\n";
    private static final String LAKE = "root: " + ROOT + "\n";

    private final MemoryStore store = new MemoryStore(1000, () -> NOW.minus(Duration.ofHours(2)));
    private final Execution execution = new Execution(store);
    private final RandomGenerator random = new SplittableRandom(1);

    @TempDir
    Path scratch;

    @BeforeEach
    void start() throws IOException {
        configure(AIS);
        execution.child = task -> {
            FolderTask next = task;
            while (next.progress().next() != JobProgress.Step.DONE) {
                next = next.advance(runner(store, task.run().id()).runner(), 1);
            }
            return next;
        };
    }

    @Test
    void theDailyRunTakesEveryEndedDayHoweverOldOneToAWaveOldestFirst() {
        land(FROM, "2024/03/06", "2024/03/05", "2024/03/04", "2021/01/01");

        RunSummary summary = execution.run("{}");

        assertThat(waves()).containsExactly("landing/2021/01/01/", "landing/2024/03/04/", "landing/2024/03/05/");
        assertThat(summary.failure()).isNull();
        assertThat(List.of(summary.merged().rows(), summary.folders(), (long) summary.tables()))
                .containsExactly(3L, 3L, 1L);
        assertThat(below(TARGET)).hasSize(3);
        assertThat(below(FROM)).hasSize(1);
    }

    @Test
    void theHoursOfAnEndedDayAreMergedOnceWithTheDeclaredColumns() throws IOException {
        configure(AIS.replace("}}", ", merge-hours: true, columns: {amount: decimal(18,2)}}}"));
        land(FROM, "2024/03/05/00", "2024/03/05/01", "2024/03/05/23", "2024/03/06/00");

        assertThat(execution.run("{}").failure()).isNull();

        assertThat(below(FROM)).hasSize(1);
        assertThat(below(TARGET)).hasSize(1);
        assertThat(store.files(TARGET.resolve("2024/03/05/"))).singleElement().satisfies(file -> {
            assertThat(FileNames.generation(file.name())).isEqualTo(2);
            assertThat(new StoredFooters(store).columns(file))
                    .map(column -> column.name() + " " + column.type().name())
                    .contains("amount decimal(18,2)");
        });
    }

    @Test
    void daysWithNothingToRollUpCostNoWave() {
        for (int day = 10; day < 30; day++) {
            store.put(FROM.resolve("2024/01/" + day + "/_SUCCESS"), new byte[0]);
        }
        land(FROM, "2024/03/05");

        assertThat(execution.run("{}").merged().rows()).isEqualTo(1);
        assertThat(execution.waves).hasSize(2);
    }

    @Test
    void aRestoredDayWaitsForARunThatNamesIt() {
        land(FROM, "2024/01/05");
        execution.run("{}");
        runner(store, "person").restore(new Folder("ais", TARGET.resolve("2024/01/05/")), null);

        assertThat(execution.run("{}").notes()).containsOnlyKeys(NoteReason.RESTORED);
        assertThat(execution
                        .run("{'from': '2024-01-05', 'to': '2024-01-05'}")
                        .merged()
                        .rows())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                           | {}                                          | 2
            table: loans   | {}                                          | 2
                           | {'tables': ['a*']}                          | 2
                           | {'from': '2024-03-05', 'to': '2024-03-06'}  | 1
                           | {'startAt': 's3://ships/landing/2024/03/05'} | 1
                           | {'tables': ['loans']}                       | 0
            exclude: ais   | {}                                          | 0
                           | {'auto': true}                              | 0
                           | {'repartition': true}                       | 0
            """)
    void theInputAndTheExclusionsPickItsDays(String yaml, String input, int days) throws IOException {
        configure(LAKE + AIS + (yaml == null ? "" : yaml));
        store.put(ROOT.resolve("loans/2024/03/05/1.parquet"), new byte[1]);
        land(FROM, "2024/03/04", "2024/03/05");

        assertThat(execution.run(input).failure()).isNull();
        assertThat(below(TARGET)).hasSize(days);
    }

    @Test
    void aDryRunPlansEveryDayAndChangesNothing() {
        land(FROM, "2024/03/04", "2024/03/05");

        assertThat(execution.run("{'dryRun': true}").planned().folders()).isEqualTo(2);
        assertThat(below(FROM)).hasSize(2);
        assertThat(below(TARGET)).isEmpty();
    }

    @Test
    void underTheRootAFromIsNoTableAndATargetsMergesShareNoWaveWithItsRollUps() throws IOException {
        configure(
                LAKE
                        + "landings: {ais: {from: s3://lake/dms/b, target: s3://lake/dms/ais}, cars: {from: s3://lake/dms/c, target: s3://lake/dms/d}}");
        execution.child = task -> task.with(Execution.done(Totals.NONE));
        for (String table : List.of("ais", "d", "e")) {
            for (String file : List.of("04/1", "04/2", "05/1", "05/2")) {
                store.put(ROOT.resolve(table + "/2024/03/" + file + ".parquet"), new byte[1]);
            }
        }
        land(ROOT.resolve("b/"), "2024/03/05");
        land(ROOT.resolve("c/"), "2024/03/05");

        assertThat(execution.run("{}").notes()).isEmpty();
        assertThat(waves())
                .map(wave -> wave.replaceAll("dms/|/2024/03", ""))
                .containsExactly("ais/04/ ais/05/ c/05/ e/04/ e/05/", "b/05/ d/04/ d/05/");
    }

    @Test
    void aTableThatWouldGetALandingsSettingsFailsAlone() throws IOException {
        configure(LAKE + AIS);
        store.put(ROOT.resolve("ais/2024/03/05/1.parquet"), new byte[1]);
        land(FROM, "2024/03/05");

        assertThat(execution.run("{}").failure()).contains("Rename the landing");
        assertThat(waves()).containsExactly("landing/2024/03/05/");
    }

    @Test
    void aLandingDoesNotHideAMistypedRootOrGlob() throws IOException {
        assertThatThrownBy(() -> execution.run("{'tables': ['ias']}"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("ais");
        configure(LAKE + AIS);
        land(FROM, "2024/03/05");

        assertThat(execution.run("{}").failure()).contains("Cannot find a table");
        assertThat(below(TARGET)).hasSize(1);
    }

    @Test
    void theGuardsHaveNoSayInARollUpThatMergesNothingInItsTarget() throws IOException {
        configure(LAKE + "landings: {ais: {from: s3://lake/dms/raw, target: s3://lake/dms/ais}}");
        execution.buckets = bucket ->
                new BucketRules(List.of(), List.of(), List.of(), false, Map.of(AcceptableRisk.LIFECYCLE, "a right"));
        land(ROOT.resolve("raw/"), "2024/03/05");

        RunSummary summary = execution.run("{}");

        assertThat(summary.failure()).isNull();
        assertThat(summary.merged().rows()).isEqualTo(1);
    }

    @Test
    void theGuardsJudgeALateLinesMergeByTheRulesOfTheTargetsBucket() throws IOException {
        configure("landings: {ais: {from: s3://raw/landing, target: \"" + TARGET + "\"}}");
        Location from = Location.s3("raw", "landing/");
        ReplicationRule rule = new ReplicationRule("to-dr", "dr", 1, new BucketRuleFilter("", Map.of()), false);
        execution.buckets = bucket -> {
            assertThat(bucket).isEqualTo(TARGET.bucket());
            return new BucketRules(List.of(), List.of(rule), List.of(), true, Map.of());
        };
        land(from, "2024/03/05");
        assertThat(execution.run("{}").failure()).isNull();
        store.put(from.resolve("2024/03/05/late.jsonl"), "{\"mmsi\": 2}\n".getBytes(UTF_8));

        assertThat(execution.run("{}").failure()).contains("'to-dr'");
        assertThat(below(from)).hasSize(1);
    }

    @Test
    void aRollUpThatWasCutShortRaisesTheAlarmUntilAnyRunFinishesIt() {
        land(FROM, "2024/03/05");
        ObjectStore dying = new InterceptedStore(store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL && location.name().endsWith(".jsonl")) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        });
        JobFinder finder = new JobFinder(
                store,
                Catalog.NONE,
                execution.config.with(Setting.STATE, STATE.text()),
                Fanout.SERIAL,
                new JobRequest(JobRequest.Operation.ROLLUP, Selection.DAILY, NOW));
        finder.jobs(finder.tables().items().get(0)).items().forEach(runner(dying, "dead")::run);
        execution.run("{'dryRun': true}");
        RunHealth health = new RunHealth(store, WorkflowRun.of(STATE, "test", NOW), NOW.plus(Duration.ofDays(1)));
        assertThat(health.unfinishedSwaps(Fanout.SERIAL)).hasSize(1);

        execution.run("{'from': '2020-01-01', 'to': '2020-01-01'}");

        assertThat(health.unfinishedSwaps(Fanout.SERIAL)).isEmpty();
        assertThat(below(FROM)).isEmpty();
        assertThat(below(TARGET)).hasSize(1);
    }

    @Test
    void theVacuumReachesEveryTargetAndKeepsTheRejects() throws IOException {
        configure(LAKE + "retain: 0s\nforce: true\nlandings: {a: {from: s3://ships/1, target: s3://lake/dms/a},"
                + " b: {from: s3://ships/2, target: s3://ships/b}, c: {from: s3://ships/3, target: s3://ships/c}}");
        for (int landing = 1; landing <= 3; landing++) {
            store.put(Location.s3("ships", landing + "/2024/03/05/a.jsonl"), "{\"a\": 1}\nbroken".getBytes(UTF_8));
        }
        execution.vacuum = position -> DailyVacuum.advance(worker(store, "vacuum"), position);

        RunSummary summary = execution.run("{}");

        assertThat(summary.vacuumed().backups()).isEqualTo(3);
        assertThat(summary.notes()).containsEntry(NoteReason.REJECTED_LINES, 3L);
        assertThat(below(STATE.resolve(StatePaths.REJECTS))).hasSize(3);
    }

    private void configure(String yaml) throws IOException {
        execution.config = Settings.read(Files.writeString(scratch.resolve("siltstone.yaml"), yaml))
                .resolve();
    }

    private void land(Location from, String... days) {
        for (String day : days) {
            store.put(from.resolve(day + "/a.jsonl"), "{\"mmsi\": 1}\n".getBytes(UTF_8));
        }
    }

    /** The folders of each wave that had any. */
    private List<String> waves() {
        return execution.waves.stream()
                .filter(tasks -> !tasks.isEmpty())
                .map(tasks -> tasks.stream()
                        .map(task -> task.job().folder().location().key())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private List<StoredObject> below(Location folder) {
        return store.list(folder, Listing.Depth.ALL).objects();
    }

    private TestRunner runner(ObjectStore through, String owner) {
        WorkerEnvironment worker = worker(through, owner);
        return new TestRunner(
                worker,
                new BatchRunner(
                        worker,
                        new ParquetMerger(Fanout.SERIAL),
                        new JsonToParquetConverter(Fanout.SERIAL),
                        BatchLimits.DEFAULT));
    }

    private WorkerEnvironment worker(ObjectStore through, String owner) {
        return new WorkerEnvironment(
                through, STATE, InstantSource.fixed(NOW), random, Fanout.SERIAL, () -> owner, scratch);
    }
}
