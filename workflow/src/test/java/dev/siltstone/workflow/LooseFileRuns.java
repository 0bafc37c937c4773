package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.SourceRowSpan;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.guard.NotificationRule;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.Catalog;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Json;
import dev.siltstone.testing.TestRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Walks the real definition over a {@link LooseFileLake}. It is a program, so that a test can fix its heap. */
final class LooseFileRuns {
    private static final JsonNode CHILD = DefinitionInterpreter.DEFINITION.at("/States/Each folder/ItemProcessor");
    private static final BucketRules RULE = new BucketRules(
            List.of(new NotificationRule("of CSV files", "", ".csv", true, true)),
            List.of(),
            List.of(),
            false,
            Map.of());

    /**
     * What one run took.
     *
     * @param seconds of the longest invocation
     * @param stepLists the most list requests of one step of the child execution
     */
    record Cost(long lists, long seconds, long stepLists, long batches, int childEvents, int payloadBytes) {}

    record Result(Map<String, Cost> costs, int filesLeft) {}

    private final LooseFileLake lake;
    private final BatchLimits limits;
    private final WavePlanner.Limits wave;
    private final Path scratch;
    private final Random random = new Random(1);
    private final Map<String, Cost> costs = new LinkedHashMap<>();
    private DefinitionInterpreter child = new DefinitionInterpreter();
    private long seconds;
    private long stepLists;

    private LooseFileRuns(int files, int filesInABatch, Path scratch) {
        this.lake = new LooseFileLake(files, scratch);
        this.limits = new BatchLimits(filesInABatch, BatchLimits.DEFAULT.bytes());
        // A smaller folder uses up its share of a wave's time as one of three million files uses up the whole.
        WavePlanner.Limits usual = WavePlanner.Limits.DEFAULT;
        this.wave = new WavePlanner.Limits(
                usual.folders(),
                usual.time().multipliedBy(Math.min(files, 3_000_000)).dividedBy(3_000_000),
                usual.waves());
        this.scratch = scratch;
    }

    /** Takes the number of files, the most in a batch, and a folder, in which it leaves result.json. */
    public static void main(String[] arguments) throws IOException {
        int files = Integer.parseInt(arguments[0]);
        Path folder = Path.of(arguments[2]);
        Result result = new LooseFileRuns(files, Integer.parseInt(arguments[1]), folder).runAll(files);
        Files.writeString(folder.resolve("result.json"), Json.MAPPER.writeValueAsString(result));
    }

    /** The child execution is the same in every kind of run, so only the daily runs merge. */
    private Result runAll(int files) {
        String years = "'from': '2017-01-01', 'to': '2023-12-31'";
        run("backfill", years, BucketRules.NONE, false);
        run("guarded backfill", years, RULE, false);
        assertThat(run("dry run", "'dryRun': true", BucketRules.NONE, false)
                        .planned()
                        .files())
                .isEqualTo(files);
        assertThat(run("guarded dry backfill", years + ", 'dryRun': true", RULE, false)
                        .planned()
                        .files())
                .isEqualTo(files);
        run("daily", "", BucketRules.NONE, true);
        run("next daily", "", BucketRules.NONE, true);

        List<String> left = lake.contents();
        assertThat(rowsOf(left)).containsExactly(0, files - 1);
        return new Result(costs, left.size());
    }

    private RunSummary run(String name, String input, BucketRules rules, boolean merges) {
        long listsBefore = lake.lists;
        seconds = 0;
        stepLists = 0;
        child = new DefinitionInterpreter();
        DefinitionInterpreter parent = new DefinitionInterpreter();
        JsonNode output = parent.run(
                DefinitionInterpreter.DEFINITION,
                Json.MAPPER.readTree("{" + input.replace('\'', '"') + "}"),
                (state, data) -> switch (state) {
                    case "Start" -> invoke(() -> start(name, data, rules));
                    case "Each folder" -> eachFolder(Json.MAPPER.treeToValue(data, RunPosition.class), merges);
                    default -> invoke(() -> perform(state, Json.MAPPER.treeToValue(data, RunPosition.class)));
                });
        RunSummary summary = Json.MAPPER.treeToValue(output, RunSummary.class);
        assertThat(summary.folders()).as(name).isEqualTo(1);
        assertThat(summary.notes()).as("%s: %s", name, summary.failure()).isEmpty();
        costs.put(
                name,
                new Cost(
                        lake.lists - listsBefore,
                        seconds,
                        stepLists,
                        summary.merged().batches(),
                        child.events,
                        Math.max(parent.largestPayload, child.largestPayload)));
        return summary;
    }

    private RunPosition start(String name, JsonNode input, BucketRules rules) {
        String settings = Settings.DEFAULT
                .with(Setting.ROOT, ROOT.text())
                .with(Setting.UNDATED, "true")
                .toJson();
        return new RunStarter(lake, Catalog.NONE, bucket -> rules, Fanout.SERIAL)
                .start(new RunStarter.Request(input, name.replace(' ', '-'), lake.instant(), STATE, settings));
    }

    private Object perform(String state, RunPosition position) {
        return switch (state) {
            case "List folders" -> new WavePlanner(lake, Catalog.NONE, Fanout.SERIAL, lake, wave).next(position);
            case "Tally the wave" -> new WaveCollector(lake, Fanout.SERIAL, lake).collect(position);
            case "Vacuum" -> DailyVacuum.advance(worker(position.run()), position);
            case "Sum up" -> RunSummarizer.summarize(lake, Fanout.SERIAL, position);
            default -> throw new AssertionError("The definition has a new state: " + state);
        };
    }

    private RunPosition eachFolder(RunPosition position, boolean merges) {
        for (TaskGroup group : position.run().readGroups(lake, position.wave().number())) {
            if (merges) {
                child.run(
                        CHILD,
                        group,
                        (state, data) ->
                                Json.MAPPER.treeToValue(data, TaskGroup.class).advance(Fanout.SERIAL, this::step));
            } else {
                group.tasks()
                        .forEach(task -> task.with(Execution.done(Totals.NONE)).recordIfEnded(lake));
            }
        }
        return position;
    }

    private FolderTask step(FolderTask task) {
        long before = lake.lists;
        FolderTask next = invoke(() -> task.advance(
                        new BatchRunner(worker(task.run()), LooseFileRuns::merge, TestRunner.NO_CONVERTER, limits), 1)
                .recordIfEnded(lake));
        stepLists = Math.max(stepLists, lake.lists - before);
        return next;
    }

    private WorkerEnvironment worker(WorkflowRun run) {
        return new WorkerEnvironment(
                lake, STATE, lake, random, Fanout.SERIAL, new RunOwners(lake, run, lake.instant()), scratch);
    }

    private <T> T invoke(Supplier<T> function) {
        Instant begun = lake.instant();
        lake.beginInvocation();
        T result = function.get();
        seconds = Math.max(seconds, Duration.between(begun, lake.instant()).toSeconds());
        return result;
    }

    private static MergeResult merge(List<SourceFile> sources, WriteOptions options, String journal, Path folder)
            throws IOException {
        String all = Files.readString(sources.get(0).file());
        List<String> contents = new ArrayList<>();
        List<SourceRowSpan> spans = new ArrayList<>();
        for (SourceFile source : sources) {
            String content = all.substring((int) source.offset(), (int) (source.offset() + source.length()));
            int[] rows = rowsOf(List.of(content));
            contents.add(content);
            spans.add(new SourceRowSpan(source.name(), rows[1] - rows[0] + 1));
        }
        int[] rows = rowsOf(contents);
        Path output = Files.write(folder.resolve("merged"), LooseFileLake.content(rows[0], rows[1]));
        return new MergeResult(List.of(new MergeResult.Merged(output, spans)), List.of(), Map.of());
    }

    /** The first and the last row of some files, in which no row may be missing, repeated or out of order. */
    private static int[] rowsOf(List<String> contents) {
        int[] rows = null;
        for (String content : contents) {
            String[] ends = content.split(" ", 2);
            int first = Integer.parseInt(ends[0]);
            if (rows != null && first != rows[1] + 1) {
                throw new AssertionError("Row " + first + " follows row " + rows[1]);
            }
            rows = new int[] {rows == null ? first : rows[0], Integer.parseInt(ends[1])};
        }
        return rows;
    }
}
