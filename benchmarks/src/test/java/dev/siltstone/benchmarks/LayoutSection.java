package dev.siltstone.benchmarks;

import static dev.siltstone.benchmarks.Report.format;

import dev.siltstone.format.Clustering;
import dev.siltstone.format.SpaceFillingCurve;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What clustering and bloom filters gain, and what clustering costs. */
record LayoutSection(Rig rig, Report report, Duration warmUp) {
    static final List<String> KEYS = List.of("loan_id", "customer_id");

    private static final String HEAP = "-Xmx1g";
    private static final int TIMES = 10;

    enum Part {
        SKIPPING,
        BLOOMS,
        TIME,
        HEAP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    void run(Day day, Part part) throws IOException, InterruptedException {
        switch (part) {
            case SKIPPING -> new Skipping(rig, report).run(day);
            case BLOOMS -> new BloomRates(rig, report).run(day);
            case TIME -> time(day);
            case HEAP -> heap(day);
        }
    }

    private void time(Day day) throws IOException, InterruptedException {
        List<Sample> duckDb = new ArrayList<>();
        List<Sample> warm = new ArrayList<>();
        try (WarmEngine theirs = new WarmEngine(rig, WarmMerge.DUCKDB, day, HEAP, KEYS);
                WarmEngine ours = new WarmEngine(rig, WarmMerge.SILTSTONE, day, HEAP, KEYS)) {
            ours.warmUp(warmUp);
            theirs.warmUp(warmUp);
            for (int round = 0; round < rig.repetitions(); round++) {
                duckDb.add(theirs.sample());
                warm.add(ours.sample());
            }
        }
        Sample peer = Sample.median(duckDb);
        Sample clustered = Sample.median(warm);
        report.row(day, "DuckDB `ORDER BY`, warm", peer);
        report.row(
                day,
                "Verified clustering, warm",
                clustered,
                Report.atMost("time", clustered.seconds() / peer.seconds(), 1.3));
        report.note(
                "Clustering is %s in a 1 GiB heap. DuckDB orders by the same keys, and may use %.0f GB.",
                new Clustering(SpaceFillingCurve.HILBERT, KEYS).text(), WarmMerge.duckDbMemory() / 1e9);
    }

    private void heap(Day day) throws IOException, InterruptedException {
        Sample job = rig.compactLocally(day, TIMES, Map.of("JAVA_OPTS", HEAP), "--cluster-by", String.join(",", KEYS));
        report.row(day, format("Whole job, clustering %,d files in a 1 GiB heap, once", day.files() * TIMES), job);
    }
}
