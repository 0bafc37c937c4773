package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.estimate.FolderSize;
import dev.siltstone.estimate.RequestCounts;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.Catalog;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * One execution over a generated lake, on a virtual clock. Start, List, Tally and Sum up are the real code, and so is the
 * sharing of a child. A folder's three steps take the times that they are given, or longer if S3's rates say so.
 */
public final class TimedRun {
    /** One step of one folder. Its requests are those in the table, where each key of a batch delete counts. */
    public record StepTime(double seconds, long reads, long writes) {}

    /**
     * What every folder with work is like.
     *
     * @param listSeconds the least that List takes for it
     */
    public record Folders(FolderSize size, double listSeconds, StepTime backUp, StepTime merge, StepTime swap) {}

    /**
     * What the execution took.
     *
     * @param requests those of all but the folders' steps
     * @param throttled how many invocations Lambda refused
     * @param slowed how many steps S3's rates delayed
     * @param longestSeconds of one invocation of each function that is not a folder's step
     */
    public record Result(
            RunSummary summary,
            double seconds,
            Map<String, Double> functionSeconds,
            Map<String, Double> longestSeconds,
            long transitions,
            RequestCounts requests,
            long throttled,
            long slowed,
            int mostFunctions,
            int mostEvents,
            int mostOpenMapRuns,
            int largestPayload,
            long largestObject) {}

    public static final String ASSUMPTIONS = VirtualAws.ASSUMPTIONS;

    static final List<String> TWO_FILES = List.of("20190101-000000000.parquet", "20190101-000100000.parquet");

    /** No step has more, and the whole state location is taken as one prefix. */
    private static final int STATE_REQUESTS_A_STEP = 8;

    private static final Totals ONE_DAY = new Totals(1, 1, 2000, 18_000_000, 1, 2_700_000, 100_000);

    BucketRules rules = BucketRules.NONE;

    private final GeneratedLake lake;
    private final Folders folders;
    private final VirtualAws aws;
    private final Map<String, Double> longest = new TreeMap<>();
    private int largestPayload;
    private long slowed;

    TimedRun(GeneratedLake lake, Folders folders, int functionLimit) {
        this.lake = lake;
        this.folders = folders;
        this.aws = new VirtualAws(functionLimit);
        WorkflowRun any = WorkflowRun.of(STATE, "any", NOW);
        lake.outcome = new FolderTask(
                any,
                Execution.job(ROOT.resolve("core_banking/loan_payments_1000/2019/01/01/")),
                Execution.done(ONE_DAY),
                any.outcome(1, 0),
                null);
    }

    /** Lambda throttles once {@code functionLimit} functions are running. */
    public static Result backfill(
            int tables, int years, Duration latency, Folders folders, int concurrency, int functionLimit) {
        GeneratedLake lake = new GeneratedLake(tables, years, TWO_FILES);
        lake.latency = latency;
        return new TimedRun(lake, folders, functionLimit).backfill(concurrency);
    }

    /** With the default settings. Yesterday has work, and the days before it are merged. */
    public static Result daily(int tables, Duration latency, Folders folders, int functionLimit) {
        GeneratedLake lake = new GeneratedLake(tables, 1, TWO_FILES);
        lake.latency = latency;
        lake.mergedButLast = true;
        return new TimedRun(lake, folders, functionLimit)
                .run(Map.of(RunInput.SCHEDULED_TIME, GeneratedLake.LAST.plusDays(1) + "T10:00:00Z"));
    }

    Result backfill(int concurrency) {
        return run(
                Map.of("from", lake.first.toString(), "to", GeneratedLake.LAST.toString(), "concurrency", concurrency));
    }

    private Result run(Object input) {
        TimedInterpreter interpreter = new TimedInterpreter(aws, new Handlers());
        List<Object> output = new ArrayList<>();
        interpreter.start(DefinitionInterpreter.DEFINITION, input, output::add);
        aws.runToEnd();
        return new Result(
                (RunSummary) output.get(0),
                aws.now,
                interpreter.functionSeconds,
                longest,
                interpreter.transitions,
                new RequestCounts(lake.requests - lake.reads - lake.writes, lake.reads, lake.writes, 0, 0),
                interpreter.throttled,
                slowed,
                aws.mostFunctions,
                interpreter.mostEvents,
                interpreter.mostOpenMapRuns,
                largestPayload,
                lake.largestObject);
    }

    private final class Handlers implements TimedInterpreter.Functions {
        @Override
        public void invoke(String function, Object input, int retries, Consumer<Object> result) {
            if (input instanceof TaskGroup group) {
                new TaskGroup.Request(group, retries).recordIfRetried(lake);
                Deque<FolderTask> performed = new ArrayDeque<>();
                TaskGroup next = group.advance(Fanout.SERIAL, task -> {
                    if (task.failure() != null) {
                        return task.recordIfEnded(lake);
                    }
                    performed.add(task);
                    return task.with(Execution.at(following(task.progress().next()), Totals.NONE));
                });
                takeTime(performed, () -> result.accept(next));
                return;
            }
            Instant begun = lake.instant();
            Object output = perform(function, input);
            long found = function.equals("List")
                    ? ((RunPosition) output).wave().total().taken()
                            - ((RunPosition) input).wave().total().taken()
                    : 0;
            double seconds =
                    Math.max(Duration.between(begun, lake.instant()).toMillis() / 1e3, found * folders.listSeconds());
            longest.merge(function, seconds, Math::max);
            largestPayload = Math.max(largestPayload, Json.MAPPER.writeValueAsBytes(output).length);
            aws.at(aws.now + seconds, () -> result.accept(output));
        }

        @Override
        public List<?> items(String key) {
            return (List<?>) lake.stored(STATE.resolve(key));
        }

        @Override
        public Object failing(Object input, StepFailure failure) {
            return input instanceof TaskGroup group
                    ? new TaskGroup(group.tasks(), group.next(), group.sharing(), group.size(), failure)
                    : Execution.failing((RunPosition) input, failure);
        }

        @Override
        public JsonNode view(Object input) {
            return input instanceof TaskGroup group
                    ? Json.MAPPER
                            .createObjectNode()
                            .put("next", group.next().name())
                            .put(group.failure() == null ? "tasks" : "failure", "")
                    : Json.MAPPER.valueToTree(input);
        }
    }

    private static JobProgress.Step following(JobProgress.Step step) {
        return switch (step) {
            case BACK_UP -> JobProgress.Step.MERGE;
            case MERGE -> JobProgress.Step.SWAP;
            default -> JobProgress.Step.DONE;
        };
    }

    private void takeTime(Deque<FolderTask> tasks, Runnable then) {
        if (tasks.isEmpty()) {
            then.run();
            return;
        }
        FolderTask task = tasks.remove();
        StepTime time = switch (task.progress().next()) {
            case BACK_UP -> folders.backUp();
            case MERGE -> folders.merge();
            default -> folders.swap();
        };
        double answered = Math.max(
                aws.answered(task.job().changedTable(), time.reads(), time.writes()),
                aws.answered(STATE, STATE_REQUESTS_A_STEP, STATE_REQUESTS_A_STEP));
        slowed += answered > aws.now + time.seconds() ? 1 : 0;
        aws.at(Math.max(answered, aws.now + time.seconds()), () -> takeTime(tasks, then));
    }

    private Object perform(String function, Object input) {
        if (function.equals("Start")) {
            String settings = Settings.DEFAULT.with(Setting.ROOT, ROOT.text()).toJson();
            return new RunStarter(lake, Catalog.NONE, bucket -> rules, Fanout.SERIAL)
                    .start(new RunStarter.Request(
                            Json.MAPPER.valueToTree(input), "backfill-2024-03-06-01234567", NOW, STATE, settings));
        }
        RunPosition position = (RunPosition) input;
        return switch (function) {
            case "List" ->
                new WavePlanner(
                                lake,
                                Catalog.NONE,
                                Fanout.SERIAL,
                                lake,
                                WavePlanner.Limits.DEFAULT,
                                (job, plan) -> folders.size())
                        .next(position);
            case "Tally" -> new WaveCollector(lake, Fanout.SERIAL, lake).collect(position);
            case "Vacuum" ->
                DailyVacuum.advance(
                        new WorkerEnvironment(
                                lake, STATE, lake, new Random(1), Fanout.SERIAL, () -> "run", Path.of("unused")),
                        position);
            case "SumUp" ->
                position.run().isSubrun()
                        ? Subruns.recordEnd(lake, position)
                        : RunSummarizer.summarize(lake, Fanout.SERIAL, position);
            default -> throw new AssertionError("The definition has a new function: " + function);
        };
    }
}
