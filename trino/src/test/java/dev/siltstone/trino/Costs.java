package dev.siltstone.trino;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.aws.Requests;
import dev.siltstone.aws.S3Server.Kind;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.merge.Merger;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.trino.Warehouse.Day;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** What queries cost on one day's files in each layout, beside the plain merged file. */
final class Costs {
    private static final double MAX_TIME_RATIO = 1.2;

    /** The layouts take turns at a query until they have had this many rounds and this much time. */
    private static final int MIN_ROUNDS = 7;

    private static final Duration MIN_TIME = Duration.ofSeconds(12);

    enum Layout {
        MERGED("Merged", false, false),
        BLOOM("Bloom filter", false, true),
        CLUSTERED("Clustered", true, false),
        BOTH("Both", true, true);

        final String title;
        final boolean clustered;
        final boolean blooms;

        Layout(String title, boolean clustered, boolean blooms) {
            this.title = title;
            this.clustered = clustered;
            this.blooms = blooms;
        }
    }

    enum Query {
        SCAN("Scan", "SELECT count(*), sum(balance) FROM %s"),
        FILTER("Filter", "SELECT count(*), sum(balance) FROM %s WHERE loan_id BETWEEN 300000000 AND 310000000"),
        SECOND_FILTER(
                "Second filter",
                "SELECT count(*), sum(balance) FROM %s WHERE customer_id BETWEEN 15000000 AND 15500000"),
        LOOK_UP("Look-up", "SELECT * FROM %s WHERE reference = '%s'");

        final String title;
        final String sql;

        Query(String title, String sql) {
            this.title = title;
            this.sql = sql;
        }
    }

    record Cost(double seconds, Requests requests, long bytesRead, long rowsRead) {
        long requestCount() {
            return requests.of(Kind.values());
        }
    }

    private final Warehouse warehouse;
    private final Map<Layout, Day> days;
    private final Object reference;
    private final Map<Query, List<List<Object>>> answers = new EnumMap<>(Query.class);

    Costs(Warehouse warehouse, Map<Layout, Day> days) {
        this.warehouse = warehouse;
        this.days = days;
        reference = warehouse
                .trino
                .rows("SELECT min(reference) FROM %s WHERE reference > '8'"
                        .formatted(day(Layout.MERGED).table()))
                .get(0)
                .get(0);
    }

    /** Merges the day on the local disk, which gives the files of a whole job in far less time. */
    static Costs of(Warehouse warehouse, int files, int rowsInFile) throws IOException {
        Path scratch = Files.createTempDirectory("siltstone-costs");
        try {
            List<SourceFile> sources = Loans.write(scratch, files, rowsInFile);
            Merger merger = new ParquetMerger(Fanout.ofThreads(2));
            Map<Layout, Day> days = new EnumMap<>(Layout.class);
            for (Layout layout : Layout.values()) {
                Day day = warehouse.newDay(Loans.COLUMNS);
                MergeResult result = merger.merge(
                        sources, Loans.laidOut(layout.clustered, layout.blooms).output(), "benchmark", scratch);
                for (MergeResult.Merged output : result.outputs()) {
                    warehouse.put(
                            day.folder().resolve(output.file().getFileName().toString()),
                            Files.readAllBytes(output.file()));
                }
                days.put(layout, day);
            }
            return new Costs(warehouse, days);
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
    }

    Cost run(Query query, Layout layout) {
        return run(query, day(layout));
    }

    void print() {
        System.out.println("| Query | Files | Seconds | Times merged | Requests | Price of 1,000 | MB read"
                + " | Share of merged | Rows read |\n|---|---|--:|--:|--:|--:|--:|--:|--:|");
        // The first queries of each kind load classes and compile code.
        for (Query query : Query.values()) {
            days.values().forEach(day -> run(query, day));
        }
        warehouse.s3.latency(Measure.LATENCY);
        for (Query query : Query.values()) {
            Map<Layout, Cost> medians = medians(query);
            Cost merged = requireNonNull(medians.get(Layout.MERGED));
            medians.forEach((layout, cost) -> {
                double ratio = cost.seconds / merged.seconds;
                String miss = ratio > MAX_TIME_RATIO ? " (**over " + MAX_TIME_RATIO + "**)" : "";
                String share = String.format(
                        Locale.ROOT, "%.0f%%", 100.0 * (double) cost.bytesRead / (double) merged.bytesRead);
                printRow(query, layout.title, cost, String.format(Locale.ROOT, "%.2f%s", ratio, miss), share);
            });
        }
        warehouse.s3.latency(Duration.ZERO);
    }

    /** Runs each query once, since it takes a request for each file and that outweighs any noise. */
    void printAsWritten(Day day) {
        warehouse.s3.latency(Measure.LATENCY);
        for (Query query : Query.values()) {
            printRow(query, "As written, once", run(query, day), "", "");
        }
        warehouse.s3.latency(Duration.ZERO);
    }

    private Map<Layout, Cost> medians(Query query) {
        Map<Layout, List<Cost>> runs = new EnumMap<>(Layout.class);
        long start = System.nanoTime();
        for (int round = 0; round < MIN_ROUNDS || System.nanoTime() - start < MIN_TIME.toNanos(); round++) {
            days.forEach((layout, day) ->
                    runs.computeIfAbsent(layout, first -> new ArrayList<>()).add(run(query, day)));
        }
        Map<Layout, Cost> medians = new EnumMap<>(Layout.class);
        runs.forEach((layout, costs) -> {
            costs.sort(Comparator.comparingDouble(Cost::seconds));
            medians.put(layout, costs.get(costs.size() / 2));
        });
        return medians;
    }

    private Cost run(Query query, Day day) {
        warehouse.s3.reset();
        long start = System.nanoTime();
        Trino.Answer answer = warehouse.trino.ask(query.sql.formatted(day.table(), reference), Map.of());
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat(answer.rows()).isEqualTo(answers.computeIfAbsent(query, first -> answer.rows()));
        return new Cost(seconds, new Requests(warehouse.s3.requests()), answer.bytesRead(), answer.rowsRead());
    }

    private Day day(Layout layout) {
        return requireNonNull(days.get(layout));
    }

    private static void printRow(Query query, String files, Cost cost, String timeRatio, String bytesShare) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.2f | %s | %,d | $%.4f | %.2f | %s | %,d |%n",
                query.title,
                files,
                cost.seconds,
                timeRatio,
                cost.requestCount(),
                1000 * cost.requests.dollars(),
                cost.bytesRead / 1e6,
                bytesShare,
                cost.rowsRead);
    }
}
