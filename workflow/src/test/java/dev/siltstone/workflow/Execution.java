package dev.siltstone.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.config.TableConfig;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.guard.BucketRulesReader;
import dev.siltstone.job.Job;
import dev.siltstone.lake.Catalog;
import dev.siltstone.report.Folder;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.testing.TestLake;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The state machine's part, played by hand over a store in memory. */
public final class Execution {
    public static final Location ROOT = Location.s3("lake", "dms/");
    public static final Location STATE = Location.s3("state", "");
    public static final Instant NOW = Instant.parse("2024-03-06T10:00:00Z");

    /** What the Map gave its children, wave by wave. */
    final List<List<FolderTask>> waves = new ArrayList<>();

    WavePlanner.Limits limits = WavePlanner.Limits.DEFAULT;

    /** A child execution: it gives the task as it ended. */
    public UnaryOperator<FolderTask> child = task -> task.with(done(Totals.NONE));

    /** A child execution of the state "Each subrun". */
    Consumer<RunPosition> subrun = this::runSubrun;

    /** How many child executions each wave ran at once. */
    final List<Integer> paces = new ArrayList<>();

    /** What the Map fails with before it starts a child. */
    StepFailure mapFailure;

    /** The state "Wait for queries". */
    Consumer<Instant> waiting = until -> {};

    /** The state "Vacuum". */
    public UnaryOperator<RunPosition> vacuum = position -> position;

    public LakeConfig config = Settings.DEFAULT.at(Setting.ROOT, ROOT).resolve();

    String name = "test";
    public Instant now = NOW;
    public Catalog catalog = Catalog.NONE;
    public BucketRulesReader buckets = bucket -> BucketRules.NONE;

    private final ObjectStore store;

    public Execution(ObjectStore store) {
        this.store = store;
    }

    /** The compaction of a folder of loans/a, with no min-age. */
    static Job job(Location folder) {
        return job("loans/a", folder, TestLake.SETTINGS);
    }

    static Job job(String table, Location folder, TableConfig config) {
        return new Job.Compact(
                new JobSpec(new Folder(table, folder), ROOT.resolve(table + "/"), config, false, NOW), null);
    }

    static JobProgress done(Totals totals) {
        return at(JobProgress.Step.DONE, totals);
    }

    static JobProgress at(JobProgress.Step step, Totals totals) {
        return new JobProgress(step, null, false, null, null, totals, List.of(), 0, null, false, 0);
    }

    public RunSummary run(String input) {
        RunStarter.Request request = new RunStarter.Request(
                Json.MAPPER.readTree(input.replace('\'', '"')),
                name,
                now,
                STATE,
                config.settings().toJson());
        RunPosition position = toLastWave(work(new RunStarter(store, catalog, buckets, Fanout.SERIAL).start(request)));
        do {
            position = vacuum.apply(position);
        } while (position.failure() == null
                && position.vacuum() != null
                && position.vacuum().next() != null);
        return RunSummarizer.summarize(store, Fanout.SERIAL, position);
    }

    List<Location> folders() {
        return waves.stream()
                .flatMap(List::stream)
                .map(task -> task.job().folder().location())
                .toList();
    }

    private RunPosition toLastWave(RunPosition first) {
        RunPosition position = first;
        while (position.next() != null) {
            position = new WavePlanner(store, catalog, Fanout.SERIAL, InstantSource.fixed(now), limits).next(position);
            if (position.subruns() == null) {
                position = work(position);
            } else {
                for (RunPosition one : WorkflowRun.read(store, position.run().subruns(), RunPosition[].class)) {
                    subrun.accept(one);
                }
            }
        }
        return position;
    }

    void runSubrun(RunPosition first) {
        Subruns.recordEnd(store, toLastWave(first));
    }

    static RunPosition failing(RunPosition at, StepFailure failure) {
        return new RunPosition(at.run(), at.wave(), at.next(), at.pace(), at.subruns(), null, failure);
    }

    private RunPosition work(RunPosition first) {
        RunPosition position = mapAndTally(first);
        while (position.wave().until() != null) {
            waiting.accept(position.wave().until());
            position = mapAndTally(position);
        }
        return position;
    }

    private RunPosition mapAndTally(RunPosition position) {
        List<TaskGroup> children = List.of(WorkflowRun.read(
                store, Location.s3(STATE.bucket(), position.wave().key()), TaskGroup[].class));
        List<FolderTask> tasks = children.stream()
                .flatMap(group -> group.tasks().stream())
                .sorted(Comparator.comparing(task -> task.job().folder().location()))
                .toList();

        paces.add(position.pace().children());
        assertThat(tasks).hasSize(position.wave().size());
        waves.add(tasks);
        if (mapFailure == null || tasks.isEmpty()) {
            tasks.forEach(task -> child.apply(task).recordIfEnded(store));
        } else {
            position = failing(position, mapFailure);
        }
        return new WaveCollector(store, Fanout.SERIAL, InstantSource.fixed(now)).collect(position);
    }
}
