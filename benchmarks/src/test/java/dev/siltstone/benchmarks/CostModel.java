package dev.siltstone.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.aws.Requests;
import dev.siltstone.aws.S3Server.Kind;
import dev.siltstone.estimate.BilledUsage;
import dev.siltstone.estimate.FolderSize;
import dev.siltstone.workflow.TimedRun;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What the handlers did for one table, and the bills of runs that are walked with those times.
 *
 * @param lookBack listing a table in a daily run: yesterday's full folder, and six merged ones
 * @param oneDay listing the full folder alone, as each folder of a backfill is
 * @param steps the invocations that merged the folder
 * @param backup the bytes of its archive
 */
record CostModel(Day day, Invocation lookBack, Invocation oneDay, List<Invocation> steps, long backup) {
    static final int HEAVY_MEGABYTES = 3008;
    static final int LIGHT_MEGABYTES = 1769;
    static final int TABLES_AT_ONCE = 8;

    /** Half of an account's default. A backfill asks for that many. */
    static final int FUNCTIONS = 500;

    static final double KMS_PRICE = 0.03 / 10_000;
    private static final double MEGABYTES_PER_CORE = 1769;

    record Invocation(String step, double seconds, double processorSeconds, Requests requests) {
        int megabytes() {
            return step.equals("BACK_UP") || step.equals("MERGE") ? HEAVY_MEGABYTES : LIGHT_MEGABYTES;
        }

        /** Waits overlap when several are done at once, but the function has only so many cores. */
        double lambdaSeconds(int atOnce) {
            return Math.max(seconds / atOnce, processorSeconds * MEGABYTES_PER_CORE / megabytes());
        }
    }

    /** One execution. */
    record Bill(String name, TimedRun.Result run, Requests requests, double gigabyteSeconds, long backup) {
        double dollars() {
            return new BilledUsage(requests.billed(), gigabyteSeconds, run.transitions(), backup)
                    .dollars(CostTable.PRICES);
        }
    }

    Bill daily(int tables, Duration latency) {
        return bill("daily run", TimedRun.daily(tables, latency, folders(lookBack), FUNCTIONS));
    }

    /** @param functionLimit how many of the functions that it asks for Lambda gives it */
    Bill backfill(int tables, Duration latency, int functionLimit) {
        return bill(
                functionLimit == FUNCTIONS ? "backfill" : "backfill throttled to " + functionLimit,
                TimedRun.backfill(tables, 5, latency, folders(oneDay), FUNCTIONS, functionLimit));
    }

    double folderSeconds() {
        return steps.stream().mapToDouble(step -> step.lambdaSeconds(1)).sum();
    }

    FolderSize size() {
        return new FolderSize(
                day.files(),
                IntStream.range(0, day.files())
                        .mapToLong(index -> day.file(index).toFile().length())
                        .sum());
    }

    /** All of a step's requests are taken to go to the table's prefix. */
    private TimedRun.Folders folders(Invocation listing) {
        List<TimedRun.StepTime> times = steps.stream()
                .map(step -> new TimedRun.StepTime(
                        step.lambdaSeconds(1),
                        step.requests().reads() + step.requests().of(Kind.LIST),
                        step.requests().of(Kind.PUT, Kind.COPY, Kind.DELETE)
                                + (step.step().equals("SWAP") ? day.files() : 0)))
                .toList();
        assertThat(times).as("the steps of one batch").hasSize(3);
        return new TimedRun.Folders(
                size(), listing.lambdaSeconds(TABLES_AT_ONCE), times.get(0), times.get(1), times.get(2));
    }

    private Bill bill(String name, TimedRun.Result run) {
        assertThat(run.summary().failure()).isNull();
        long folders = run.summary().merged().batches();
        Map<Kind, Integer> counts = new HashMap<>(Map.of(
                Kind.LIST, Math.toIntExact(run.requests().list()),
                Kind.GET, Math.toIntExact(run.requests().get()),
                Kind.PUT, Math.toIntExact(run.requests().put())));
        steps.forEach(step -> step.requests()
                .counts()
                .forEach((kind, count) -> counts.merge(kind, Math.toIntExact(count * folders), Math::addExact)));
        double megabyteSeconds = run.functionSeconds().entrySet().stream()
                .mapToDouble(function -> function.getValue()
                        * (Set.of("BackUp", "Merge").contains(function.getKey()) ? HEAVY_MEGABYTES : LIGHT_MEGABYTES))
                .sum();
        return new Bill(
                day.workload() + ", " + name, run, new Requests(counts), megabyteSeconds / 1024, backup * folders);
    }
}
