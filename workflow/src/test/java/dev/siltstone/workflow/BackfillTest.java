package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static dev.siltstone.workflow.Execution.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.Setting;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.FolderReport;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Backfills with the real steps in their children: the cap, going on, other runs, and repartition. */
class BackfillTest {
    private static final String FEBRUARY = "{'from': '2024-02-01', 'to': '2024-02-29'";

    private final MemoryStore store = new MemoryStore();
    private final Execution execution = new Execution(store);
    private final Random random = new Random(1);

    @TempDir
    Path scratch;

    @BeforeEach
    void runTheSteps() {
        execution.child = start -> {
            FolderTask task = start;
            while (task.progress().next() != JobProgress.Step.DONE) {
                task = task.advance(runner(store, task.run().id(), NOW).runner(), 1);
            }
            return task;
        };
    }

    @ParameterizedTest
    @CsvSource({"1, 100", "2, 1", "4, 3", "5, 100"})
    void runsThatEachGoOnFromTheCapTakeEveryFolderOnce(int cap, int waveSize) {
        List<Location> all = fillFebruary();
        execution.limits = new WavePlanner.Limits(waveSize, Duration.ofMinutes(1), 900);
        // Nothing gets merged, so only the start keeps a run from taking the same folders again.
        execution.child = task -> task.with(Execution.done(Totals.NONE));

        int runs = runToTheEnd(FEBRUARY + ", 'maxFolders': " + cap);

        assertThat(execution.folders()).isEqualTo(all);
        assertThat(runs).isEqualTo((all.size() + cap - 1) / cap);
    }

    @Test
    void aRunThatHasMadeItsLastWaveSaysWhereToGoOn() {
        List<Location> all = fillFebruary();
        execution.limits = new WavePlanner.Limits(2, Duration.ofMinutes(1), 2);

        assertThat(runToTheEnd(FEBRUARY)).isEqualTo(3);
        assertThat(execution.folders()).isEqualTo(all);
    }

    @Test
    void foldersThatAreDoneDoNotCountAgainstTheCap() {
        List<Location> all = fillFebruary();
        execution.config = execution.config.with(Setting.MAX_FOLDERS, "6");

        RunSummary first = execution.run(FEBRUARY + "}");
        RunSummary second = execution.run(FEBRUARY + "}");

        assertThat(first.stopped().toGoOn()).contains("\"startAt\": \"" + all.get(6) + "\"");
        assertThat(second.stopped()).isNull();
        assertThat(second.merged().batches()).isEqualTo(6);
    }

    @Test
    void theSettingDoesNotCapTheDailyRun() {
        fill("loans/a/2024/03/04/", "20240304");
        fill("loans/a/2024/03/05/", "20240305");
        execution.config = execution.config.with(Setting.MAX_FOLDERS, "1");

        assertThat(execution.run("{}").merged().batches()).isEqualTo(2);
    }

    @Test
    void theDailyRunLeavesALiveRunsBatchesAloneAndCountsOnlyItsOwnFolderAsBusy() {
        Location old = fill("loans/a/2020/01/01/", "20200101");
        Location due = fill("loans/a/2024/03/05/", "20240305");
        BatchRunner backfill = runner(store, "backfill", NOW).runner();
        List<JobProgress> begun = Stream.of(old, due)
                .map(folder -> backfill.step(job(folder), JobProgress.START))
                .toList();

        RunSummary daily = execution.run("{}");

        assertThat(execution.folders()).containsExactly(due);
        assertThat(daily.notes()).isEqualTo(Map.of(NoteReason.BUSY, 1L));
        assertThat(daily.failure()).isNull();
        assertThat(backfill.step(job(old), backfill.step(job(old), begun.get(0)))
                        .totals()
                        .filesIn())
                .isEqualTo(2);
    }

    @Test
    void aDailyRunBeforeAnyCallOfALiveBackfillTakesNothingFromIt() {
        Location old = fill("loans/a/2020/01/01/", "20200101");
        WorkflowRun backfill = WorkflowRun.of(STATE, "backfill", NOW);
        store.put(backfill.scope(), new byte[1]);
        List<RunSummary> dailies = new ArrayList<>();
        ObjectStore watched = new InterceptedStore(store, (verb, location, call) -> {
            dailies.add(execution.run("{}"));
            return call.get();
        });

        FolderReport report = runner(watched, backfill.id(), NOW).run(job(old));

        assertThat(report.notes()).isEmpty();
        assertThat(report.totals().filesIn()).isEqualTo(2);
        assertThat(execution.folders()).isEmpty();
        assertThat(dailies).hasSizeGreaterThan(20).allMatch(daily -> daily.failure() == null);
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "true, 180"})
    void aSwapIsResumedAtOnceUnlessAnOpenExecutionHasJustWorkedOnIt(boolean open, int secondsAgo) {
        Location old = fill("loans/a/2020/01/01/", "20200101");
        WorkflowRun other = WorkflowRun.of(STATE, "other", NOW);
        if (open) {
            store.put(other.scope(), new byte[1]);
        }
        ObjectStore failing = new InterceptedStore(store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL && location.name().startsWith("20200101-")) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        });
        runner(failing, other.id(), NOW.minusSeconds(secondsAgo)).run(job(old));
        assertThat(store.files(old)).hasSize(5);

        execution.run("{}");

        assertThat(store.files(old)).hasSize(1);
    }

    @Test
    void moreUnfinishedBatchesThanAWaveHoldsTakeSeveralWaves() {
        fill("loans/a/2020/01/01/", "20200101");
        runner(store, "stopped", NOW.minusSeconds(3600))
                .runner()
                .step(job(ROOT.resolve("loans/a/2020/01/01/")), JobProgress.START);
        Location marker = store.files(STATE.resolve("unfinished/")).get(0).location();
        String journal = store.read(marker).orElseThrow().text();
        for (int copy = 0; copy < 4000; copy++) {
            store.put(
                    marker.resolve("" + copy),
                    journal.replace("01/01/", "01/01/" + copy + "/")
                            .replace(marker.name(), marker.name() + copy)
                            .getBytes(UTF_8));
        }
        execution.child = task -> task.with(Execution.done(Totals.NONE));

        execution.run("{}");

        assertThat(execution.waves).extracting(List::size).containsExactly(4000, 1);
    }

    @Test
    void aChildEndsBetweenBatchesBeforeItsHistoryIsFull() {
        Location folder = fill("loans/a/2024/02/01/", "20240201");
        fill("loans/a/2024/02/01/", "20240202");
        BatchRunner runner =
                new TestRunner(worker(store, "run", NOW), new LineMerger(), new BatchLimits(2, 1 << 20)).runner();
        WorkflowRun run = WorkflowRun.of(STATE, "run", NOW);
        Totals nearlyFull = new Totals(1, FolderTask.MOST_BATCHES - 1, 0, 0, 0, 0, 0);
        FolderTask task = new FolderTask(
                run, job(folder), Execution.at(JobProgress.Step.BACK_UP, nearlyFull), run.outcome(1, 0), null);

        JobProgress ended =
                task.advance(runner, 1).advance(runner, 1).advance(runner, 1).progress();

        assertThat(ended.next()).isEqualTo(JobProgress.Step.DONE);
        assertThat(ended.notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("Run again");
        assertThat(store.files(folder)).hasSize(3);
    }

    @Test
    void aRepartitionTakesOneMonthOfEachTableInAWave() {
        for (String day : List.of("20231130", "20231201", "20240105")) {
            fill("loans/a/", day);
        }
        fill("loans/b/", "20231224");
        fill("loans/b/", "20240101");

        execution.config = execution.config.with(Setting.ACCEPT, "unpartitioned");
        RunSummary dry = execution.run("{'repartition': true, 'dryRun': true}");
        execution.waves.clear();
        RunSummary summary = execution.run("{'repartition': true}");

        assertThat(dry.planned().files()).isEqualTo(10);
        assertThat(execution.waves.stream()
                        .map(wave -> wave.stream()
                                .map(task -> task.job().folder().table())
                                .toList()))
                .containsExactly(
                        List.of(), List.of("loans/a", "loans/b"), List.of("loans/a", "loans/b"), List.of("loans/a"));
        assertThat(summary.failure()).isNull();
        assertThat(summary.merged().filesIn()).isEqualTo(10);
        assertThat(store.files(ROOT.resolve("loans/a/"))).isEmpty();
        assertThat(store.files(ROOT.resolve("loans/a/2023/12/01/"))).hasSize(1);
    }

    @Test
    void withAnOutputABackfillCopiesAndLeavesTheSourceAsItWas() {
        fillFebruary();
        List<StoredObject> before = store.list(ROOT, Listing.Depth.ALL).objects();
        execution.config = execution.config.with(Setting.OUTPUT, "s3://copy/");

        RunSummary summary = execution.run(FEBRUARY + "}");

        assertThat(summary.failure()).isNull();
        assertThat(store.list(ROOT, Listing.Depth.ALL).objects()).isEqualTo(before);
        assertThat(store.list(Location.s3("copy", ""), Listing.Depth.ALL).objects())
                .hasSize(12);
        assertThat(execution.run(FEBRUARY + "}").merged().batches()).isZero();
    }

    private int runToTheEnd(String input) {
        int runs = 1;
        for (RunSummary last = execution.run(input + "}"); last.stopped() != null && runs < 20; runs++) {
            last = execution.run(input + ", 'startAt': '" + last.stopped().startAt() + "'}");
        }
        return runs;
    }

    private List<Location> fillFebruary() {
        List<Location> all = new ArrayList<>();
        for (String table : List.of("a-b", "a", "b")) {
            for (int day = 1; day <= 4; day++) {
                all.add(fill("loans/" + table + "/2024/02/0" + day + "/", "2024020" + day));
            }
        }
        return all;
    }

    private Location fill(String path, String day) {
        Location folder = ROOT.resolve(path);
        for (int file = 0; file < 2; file++) {
            String name = day + "-00000000" + file + ".parquet";
            store.put(folder.resolve(name), LineMerger.file("A", List.of(name)));
        }
        return folder;
    }

    private TestRunner runner(ObjectStore through, String owner, Instant now) {
        return new TestRunner(worker(through, owner, now), new LineMerger());
    }

    private WorkerEnvironment worker(ObjectStore through, String owner, Instant now) {
        return new WorkerEnvironment(
                through, STATE, InstantSource.fixed(now), random, Fanout.SERIAL, () -> owner, scratch);
    }
}
