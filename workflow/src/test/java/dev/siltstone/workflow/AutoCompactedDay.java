package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.estimate.RequestCounts;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.Catalog;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A day of scheduled passes through the workflow's real definition, over a lake in memory that a writer fills. */
final class AutoCompactedDay {
    private static final Instant MIDNIGHT = Instant.parse("2024-03-06T00:00:00Z");
    private static final JsonNode CHILD = DefinitionInterpreter.DEFINITION.at("/States/Each folder/ItemProcessor");

    /** What one state used. */
    static final class Usage {
        final Map<InterceptedStore.Verb, Long> requests = new EnumMap<>(InterceptedStore.Verb.class);
        long invocations;

        RequestCounts billed() {
            return new RequestCounts(
                    of(InterceptedStore.Verb.LIST),
                    of(InterceptedStore.Verb.OPEN) + 2 * of(InterceptedStore.Verb.ACCESS),
                    of(InterceptedStore.Verb.PUT),
                    of(InterceptedStore.Verb.COPY),
                    of(InterceptedStore.Verb.DELETE) + of(InterceptedStore.Verb.DELETE_ALL));
        }

        private long of(InterceptedStore.Verb verb) {
            return requests.getOrDefault(verb, 0L);
        }
    }

    final Map<String, Usage> byState = new LinkedHashMap<>();

    /** The files in each table's folder of today, just before and just after each pass. */
    final LongSummaryStatistics filesSeen = new LongSummaryStatistics();

    long transitions;
    Totals merged = Totals.NONE;

    private final LakeConfig config;
    private final Path scratch;
    private final RandomGenerator random = new SplittableRandom(1);
    private final MemoryStore lake;
    private final ObjectStore counted;
    private Instant now = MIDNIGHT;
    private Usage current = new Usage();

    AutoCompactedDay(LakeConfig config, Path scratch) {
        this.config = config;
        this.scratch = scratch;
        lake = new MemoryStore(1000, () -> now);
        counted = new InterceptedStore(lake, (verb, location, call) -> {
            current.requests.merge(verb, 1L, Long::sum);
            return call.get();
        });
    }

    /** Files arrive at random times, and at the same times whatever the passes do. */
    void run(int tables, int filesADay) {
        RandomGenerator arrivals = new SplittableRandom(2);
        List<Location> folders = IntStream.range(0, tables)
                .mapToObj(table -> ROOT.resolve("loans/t" + table + "/2024/03/06/"))
                .toList();
        folders.forEach(folder ->
                lake.put(new Location(folder.text().replace("/06/", "/05/") + "1.parquet"), new byte[1]));
        Duration interval = config.autoInterval().orElseThrow();
        long passes = Duration.ofDays(1).dividedBy(interval);
        for (int pass = 0; pass < passes; pass++) {
            Instant start = MIDNIGHT.plus(interval.multipliedBy(pass));
            now = start;
            folders.forEach(folder -> filesSeen.accept(lake.files(folder).size()));
            pass();
            for (Location folder : folders) {
                filesSeen.accept(lake.files(folder).size());
                double meanGap = (double) Duration.ofDays(1).toMillis() / filesADay;
                for (double millis = meanGap * arrivals.nextExponential();
                        millis < interval.toMillis();
                        millis += meanGap * arrivals.nextExponential()) {
                    now = start.plusMillis((long) millis);
                    String name = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmssSSS'.parquet'", Locale.ROOT)
                            .format(now.atZone(ZoneOffset.UTC));
                    lake.put(folder.resolve(name), LineMerger.file("A", List.of("" + (long) millis)));
                }
            }
        }
    }

    private void pass() {
        RunSummary summary = Json.MAPPER.treeToValue(
                walk(DefinitionInterpreter.DEFINITION, Map.of(RunInput.AUTO, true, RunInput.SCHEDULED_TIME, now)),
                RunSummary.class);
        assertThat(summary.problems()).isNull();
        merged = merged.plus(summary.merged());
    }

    private JsonNode walk(JsonNode machine, Object input) {
        DefinitionInterpreter interpreter = new DefinitionInterpreter();
        JsonNode output = interpreter.run(machine, input, this::perform);
        // The start is billed as well.
        transitions += interpreter.states + 1;
        return output;
    }

    private Object perform(String state, JsonNode data) {
        if (state.equals("Each folder")) {
            Location tasks = Location.s3(STATE.bucket(), data.at("/wave/key").asString());
            WorkflowRun.read(lake, tasks, JsonNode.class).forEach(group -> walk(CHILD, group));
            return data;
        }
        current = byState.computeIfAbsent(state, name -> new Usage());
        current.invocations++;
        if (state.equals("Start")) {
            return new RunStarter(counted, Catalog.NONE, bucket -> BucketRules.NONE, Fanout.SERIAL)
                    .start(new RunStarter.Request(
                            data, "pass", now, STATE, config.settings().toJson()));
        }
        WorkerEnvironment environment = new WorkerEnvironment(
                counted,
                STATE,
                () -> now,
                random,
                Fanout.SERIAL,
                () -> data.findValue("run").path("id").asString(),
                scratch);
        if (CHILD.path("States").has(state)) {
            // As if every invocation were a sandbox's first, which must prove the stores again.
            BatchRunner runner =
                    new BatchRunner(environment, new LineMerger(), TestRunner.NO_CONVERTER, BatchLimits.DEFAULT);
            TaskGroup group = Json.MAPPER.treeToValue(data, TaskGroup.class);
            return group.advance(
                    Fanout.SERIAL, task -> task.advance(runner, group.size()).recordIfEnded(counted));
        }
        RunPosition position = Json.MAPPER.treeToValue(data, RunPosition.class);
        return switch (state) {
            case "List folders" ->
                new WavePlanner(counted, Catalog.NONE, Fanout.SERIAL, () -> now, WavePlanner.Limits.DEFAULT)
                        .next(position);
            case "Tally the wave" -> new WaveCollector(counted, Fanout.SERIAL, () -> now).collect(position);
            case "Vacuum" -> DailyVacuum.advance(environment, position);
            case "Sum up" -> RunSummarizer.summarize(counted, Fanout.SERIAL, position);
            default -> throw new AssertionError("The definition has a new state: " + state);
        };
    }
}
