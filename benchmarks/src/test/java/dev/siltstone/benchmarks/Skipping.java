package dev.siltstone.benchmarks;

import static dev.siltstone.benchmarks.LayoutSection.KEYS;
import static dev.siltstone.benchmarks.Report.format;

import dev.siltstone.format.Clustering;
import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The share of an output that a filter on one key must open, going by the statistics that DuckDB reads in the footers. */
record Skipping(Rig rig, Report report) {
    private static final int FILES = 64;
    /** With fewer row groups or files than four by four, a filter on one of two keys must open over a quarter. */
    private static final int MIN_PARTS = 16;

    private static final int PROBES = 1000;

    /** A range spans this many of the probes, and so 1% of the rows. */
    private static final int RANGE = 10;

    enum Unit {
        ROW_GROUPS("row groups", "(file_name, row_group_id)"),
        FILES("files", "file_name");

        final String words;
        final String column;

        Unit(String words, String column) {
            this.words = words;
            this.column = column;
        }
    }

    record Share(double mean, double worst, long parts) {}

    void run(Day day) throws IOException {
        Path skewed = rig.fresh("skewed");
        DuckDb.write(skewed.resolve("day.parquet"), withSkewedKeys(day), "COMPRESSION snappy");
        long rows = (long) day.files() * day.workload().rowsInFile;
        report.table(
                "| Keys | Order | Of | Point, %1$s | Point, %2$s | Range, %1$s | Range, %2$s | Worst point, and its target |\n|---|---|---|--:|--:|--:|--:|---|"
                        .formatted(KEYS.get(0), KEYS.get(1)));
        for (Unit unit : Unit.values()) {
            WriteOptions settings = unit == Unit.FILES
                    ? WriteOptions.DEFAULT.withMaxRows((rows + FILES - 1) / FILES)
                    : WriteOptions.DEFAULT;
            for (Path input : List.of(day.folder(), skewed)) {
                String keys = input.equals(skewed) ? "skewed" : "uniform";
                measure(day, input, settings, unit, keys, "arrival");
                for (Clustering order : List.of(
                        new Clustering(SpaceFillingCurve.ZORDER, KEYS.subList(0, 1)),
                        new Clustering(SpaceFillingCurve.ZORDER, KEYS),
                        new Clustering(SpaceFillingCurve.HILBERT, KEYS))) {
                    measure(day, input, settings.withClustering(order, List.of()), unit, keys, order.text());
                }
            }
        }
        report.note(
                "Shares are the mean / the worst. Points are %,d quantiles of the key, and the worst is over all its values. "
                        + "A range holds 1%% of the rows, or more where it ends on a common value.",
                PROBES);
    }

    /** For a point filter, and for a range. */
    static List<Share> shares(Path folder, String key, Unit unit) {
        return DuckDb.query(sharesQuery(folder, key, unit)).stream()
                .map(row -> new Share((Double) row.get(0), (Double) row.get(1), (Long) row.get(2)))
                .toList();
    }

    private void measure(Day day, Path input, WriteOptions settings, Unit unit, String keys, String order)
            throws IOException {
        Path folder = rig.fresh("ordered");
        WarmMerge.merge(input, settings, folder);
        day.checkRows(Rig.filesIn(folder), 1);
        List<Share> first = shares(folder, KEYS.get(0), unit);
        List<Share> second = shares(folder, KEYS.get(1), unit);
        List<String> cells = new ArrayList<>(List.of(keys, order, first.get(0).parts() + " " + unit.words));
        Stream.of(first.get(0), second.get(0), first.get(1), second.get(1))
                .forEach(share -> cells.add(format("%.1f%% / %.1f%%", 100 * share.mean(), 100 * share.worst())));
        boolean hasTarget = settings.clustering() != null
                && settings.clustering().columns().size() > 1
                && first.get(0).parts() >= MIN_PARTS;
        cells.add(
                hasTarget
                        ? Report.atMost(
                                "share",
                                Math.max(first.get(0).worst(), second.get(0).worst()),
                                0.25)
                        : "");
        report.cells(cells);
    }

    /** A fourth power, and text with a long shared prefix whose numbers follow Zipf's law. */
    private static String withSkewedKeys(Day day) {
        return """
            SELECT * REPLACE (
                floor(1e9 * pow(loan_id / 1e9, 4))::BIGINT AS loan_id,
                printf('customers/europe/%%08d', floor(pow(5e7, customer_id / 5e7))::BIGINT) AS customer_id)
            FROM read_parquet(%s)""".formatted(DuckDb.literal(day.folder().resolve("*")));
    }

    /** No value lies in more parts than some part's least does, so those values give a point filter's true worst. */
    private static String sharesQuery(Path folder, String key, Unit unit) {
        return """
            WITH bounds AS (
                SELECT %3$s AS part, cast_to_type(stats_min_value, key) AS least, cast_to_type(stats_max_value, key) AS most
                FROM parquet_metadata(%1$s), (SELECT %2$s AS key FROM read_parquet(%1$s) LIMIT 1)
                WHERE path_in_schema = '%2$s'),
            ranked AS (SELECT %2$s AS key, row_number() OVER (ORDER BY %2$s) - 1 AS rank FROM read_parquet(%1$s)),
            quantiles AS (
                SELECT n, key FROM ranked JOIN (
                    SELECT n, (2 * n + 1) * (SELECT count(*) FROM read_parquet(%1$s)) // (2 * %4$d) AS rank
                    FROM range(%4$d) AS numbers(n)) USING (rank)),
            filters AS (
                SELECT row_number() OVER () AS id, * FROM (
                    SELECT 'point' AS kind, true AS usual, key AS low, key AS high FROM quantiles
                    UNION ALL SELECT 'point', false, least, least FROM bounds
                    UNION ALL SELECT 'range', true, a.key, b.key FROM quantiles a JOIN quantiles b ON b.n = a.n + %5$d)),
            shares AS (
                SELECT kind, usual, count(DISTINCT part) / (SELECT count(DISTINCT part) FROM bounds) AS share
                FROM filters JOIN bounds ON low <= most AND least <= high GROUP BY id, kind, usual)
            SELECT avg(share) FILTER (usual), max(share), (SELECT count(DISTINCT part) FROM bounds)
            FROM shares GROUP BY kind ORDER BY kind""".formatted(DuckDb.literal(folder.resolve("*")), key, unit.column, PROBES, RANGE);
    }
}
