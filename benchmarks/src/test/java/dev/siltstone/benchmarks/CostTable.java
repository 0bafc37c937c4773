package dev.siltstone.benchmarks;

import dev.siltstone.Fanout;
import dev.siltstone.aws.S3Server.Kind;
import dev.siltstone.benchmarks.CostModel.Bill;
import dev.siltstone.config.Prices;
import dev.siltstone.config.Settings;
import dev.siltstone.workflow.TimedRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the reference lake's bills, with what they rest on. */
record CostTable(Report report, List<Bill> bills) {
    static final Prices PRICES = Settings.DEFAULT.resolve().prices();

    /** Each walk takes one processor, and no real time enters its result. */
    static void print(List<CostModel> models, int tables, Duration latency, Report report) {
        List<Supplier<Bill>> walks = new ArrayList<>();
        models.forEach(model -> walks.add(() -> model.daily(tables, latency)));
        models.forEach(model -> walks.add(() -> model.backfill(tables, latency, CostModel.FUNCTIONS)));
        walks.add(() -> models.get(0).backfill(tables, latency, CostModel.FUNCTIONS / 2));
        List<Bill> bills =
                Fanout.ofThreads(Runtime.getRuntime().availableProcessors()).map(walks, Supplier::get);
        new CostTable(report, bills).rows();
        for (CostModel model : models) {
            report.note(
                    "%s, measured seconds (and processor seconds): %s. The backup is %.1f MB. A plan expects %.2f s for the three steps.",
                    model.day().workload(),
                    Stream.concat(Stream.of(model.lookBack()), model.steps().stream())
                            .map(step -> Report.format(
                                    "%s %.2f (%.2f)", step.step(), step.seconds(), step.processorSeconds()))
                            .collect(Collectors.joining(", ")),
                    model.backup() / 1e6,
                    model.size().seconds());
        }
        report.note(
                "The real handlers ran warm on one table, on S3Proxy with %d ms added to each request. The real definition was then "
                        + "walked on a virtual clock, over %d tables: a daily run with the default concurrency and six merged days to look "
                        + "back on, and five years with a concurrency of %d.",
                latency.toMillis(), tables, CostModel.FUNCTIONS);
        report.note(
                "Back up and Merge have %d MB and the others %d MB. A step takes its measured time, or its processor time "
                        + "over its function's cores if that is longer. %s",
                CostModel.HEAVY_MEGABYTES, CostModel.LIGHT_MEGABYTES, TimedRun.ASSUMPTIONS);
        report.note(
                "List prices in us-east-1: PUT, COPY and LIST $%.3f and GET $%.4f per 1,000; DELETE free; Lambda on Arm "
                        + "$%.10f per GB-second; $%.3f per 1,000 transitions; $%.3f per GB-month; KMS $%.2f per 10,000.",
                PRICES.put(),
                PRICES.get(),
                PRICES.lambda(),
                PRICES.transitions(),
                PRICES.storage(),
                CostModel.KMS_PRICE * 10_000);
        report.note(
                "KMS is called for each GET and PUT, and twice for a COPY. AWS says that a bucket key saves up to 99%% of "
                        + "that, and only on objects that were written with it.");
        report.note("Left out: limits on bandwidth and on KMS, the time that S3 takes to give a prefix its full rate, "
                + "Lambda's request and disk charges, logs, alarms and free tiers.");
        report.finish();
    }

    private void rows() {
        report.line("");
        row("Estimate", Bill::name);
        report.line("|---|" + "--:|".repeat(bills.size()));
        row("**Time**", bill -> time(bill.run().seconds()));
        total("Most functions at once", "%,.0f", bill -> bill.run().mostFunctions());
        total("Invocations that Lambda throttled", "%,.0f", bill -> bill.run().throttled());
        total("Steps that S3's rates delayed", "%,.0f", bill -> bill.run().slowed());
        total("S3 GET and other reads", "%,.0f", bill -> bill.requests().reads());
        for (Kind kind : List.of(Kind.LIST, Kind.PUT, Kind.COPY)) {
            total("S3 " + kind, "%,.0f", bill -> bill.requests().of(kind));
        }
        total("S3 DELETE, single or batch", "%,.0f", bill -> bill.requests().of(Kind.DELETE, Kind.DELETE_BATCH));
        total("S3 requests", "$%,.2f", bill -> bill.requests().dollars());
        priced("Lambda GB-seconds", Bill::gigabyteSeconds, PRICES.lambda());
        priced("Step Functions transitions", bill -> (double) bill.run().transitions(), PRICES.ofTransitions(1));
        total("**Cost of the run**", "**$%,.2f**", Bill::dollars);
        priced("Backups in GB, and for each month kept", bill -> bill.backup() / (double) (1 << 30), PRICES.storage());
        priced("KMS requests, without bucket keys", bill -> bill.requests().kms(), CostModel.KMS_PRICE);
        priced(
                "KMS requests, with bucket keys, at best",
                bill -> bill.requests().kms() / 100.0,
                CostModel.KMS_PRICE);
    }

    private void priced(String name, ToDoubleFunction<Bill> figure, double price) {
        row(name, bill -> {
            double amount = figure.applyAsDouble(bill);
            return Report.format("%,.0f: $%,.2f", amount, amount * price);
        });
    }

    private void total(String name, String pattern, ToDoubleFunction<Bill> figure) {
        row(name, bill -> Report.format(pattern, figure.applyAsDouble(bill)));
    }

    private void row(String name, Function<Bill, String> cell) {
        report.cells(Stream.concat(Stream.of(name), bills.stream().map(cell)).toList());
    }

    private static String time(double seconds) {
        return seconds < 7200 ? Report.format("%.1f min", seconds / 60) : Report.format("%,.1f h", seconds / 3600);
    }
}
