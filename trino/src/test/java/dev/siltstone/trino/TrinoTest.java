package dev.siltstone.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.batch.JobSpec;
import dev.siltstone.config.TableConfig;
import dev.siltstone.job.Job;
import dev.siltstone.job.rollup.RollupTarget;
import dev.siltstone.lake.FileNames;
import dev.siltstone.lake.Table;
import dev.siltstone.report.Folder;
import dev.siltstone.report.FolderReport;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.JsonFeed;
import dev.siltstone.testing.TestSettings;
import dev.siltstone.trino.Costs.Cost;
import dev.siltstone.trino.Costs.Layout;
import dev.siltstone.trino.Costs.Query;
import dev.siltstone.trino.Race.Direction;
import dev.siltstone.trino.Readers.Verdict;
import dev.siltstone.trino.Warehouse.Day;
import io.trino.testing.QueryFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIfSystemProperty(named = Moto.PYTHON, matches = ".+", disabledReason = "Needs moto: run scripts/test")
class TrinoTest {
    private static final Path CASES = Path.of("../core/src/test/resources/cases");

    /** Binary has no cast to text. Trino fails a filter on an unsigned value above its bigint, whoever wrote it. */
    private static final Set<String> UNFILTERED = Set.of("blob binary", "u64 bigint");

    private static Warehouse warehouse;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        warehouse = new Warehouse();
    }

    @AfterAll
    static void stop() throws IOException {
        warehouse.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "load-without-op | age bigint",
                "column-added | age bigint, city string",
                "column-dropped | city string, age bigint",
                "all-null-column | heading double",
                "bigint-became-double | ref string",
                "decimal-rescaled | amount decimal(14,4)",
                "column-recased | email string",
                "extreme-values | u64 bigint, u8 smallint, dec38 decimal(38,10), real double, at timestamp, day date,"
                        + " text string, blob binary",
                "int96-timestamps | at timestamp",
                "empty-and-marker-files | age bigint"
            })
    void anAwkwardFolderGivesTheSameAnswers(String name, String columns) throws IOException {
        Day day = awkwardDay(name, columns);

        // Trino fails a filter on a column whose files are of two types, whoever wrote them.
        assertSameAnswers(day, Warehouse.SETTINGS, columns.startsWith("ref") ? "id bigint" : columns);
    }

    @Test
    void tiedFilesKeepTheirLatestChangeAndGiveTheSameRowsIfMergedOnRequest() throws IOException {
        Day day = awkwardDay("same-timestamp-changes", "age bigint");
        String latest = "SELECT * FROM (SELECT *, row_number() OVER"
                + " (PARTITION BY id ORDER BY time_stamp DESC, \"$path\" DESC) AS n FROM " + day.table()
                + ") WHERE n = 1";
        List<String> before = answer(latest);

        FolderReport report = warehouse.compact(day.job(Warehouse.SETTINGS));

        assertThat(report.totals().filesIn()).isZero();
        assertThat(answer(latest)).isNotEmpty().isEqualTo(before);
        assertSameAnswers(day, TestSettings.table("min-age", "0s", "ties", "merge"), "age bigint");
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void everyTypeOfDmsGivesTheSameAnswers(boolean laidOut) {
        assertSameAnswers(
                Loans.day(warehouse, 3, 50),
                Loans.laidOut(laidOut, laidOut),
                laidOut
                        ? "loan_id bigint, reference string"
                        : "balance decimal, term_months smallint, secured boolean, closed_at timestamp");
    }

    @Test
    void aLayoutCostsTrinoAtMostOneMoreRequestAndAFilterReadsAQuarterOfTheClusteredRows() throws IOException {
        // Over 3 MiB when merged, so that Trino does not fetch the file whole.
        Costs costs = Costs.of(warehouse, 70, 1000);

        for (Query query : Query.values()) {
            Cost merged = costs.run(query, Layout.MERGED);
            for (Layout layout : List.of(Layout.BLOOM, Layout.CLUSTERED, Layout.BOTH)) {
                Cost cost = costs.run(query, layout);
                String what = query + " on " + layout;
                int forTheBloomFilter = layout.blooms && query == Query.LOOK_UP ? 1 : 0;

                assertThat(cost.requestCount()).as(what).isLessThanOrEqualTo(merged.requestCount() + forTheBloomFilter);
                assertThat(cost.bytesRead()).as(what).isLessThan(merged.bytesRead() * 6 / 5);
                if (layout.clustered && (query == Query.FILTER || query == Query.SECOND_FILTER)) {
                    assertThat(cost.rowsRead()).as(what).isLessThanOrEqualTo(merged.rowsRead() / 4);
                }
            }
        }
    }

    @Test
    void aBloomFilterSparesTrinoTheRowsAndHidesNone() {
        Day day = Loans.day(warehouse, 4, 500);
        List<List<Object>> some = warehouse.trino.rows(
                "SELECT reference, loan_id FROM %s ORDER BY loan_id LIMIT 3".formatted(day.table()));
        warehouse.compact(day.job(Loans.laidOut(true, true)));
        String lookUp = "SELECT reference, loan_id FROM " + day.table() + " WHERE reference = ";

        for (List<Object> row : some) {
            assertThat(warehouse.trino.rows(lookUp + "'" + row.get(0) + "'")).containsExactly(row);
        }
        assertThat(warehouse.trino.ask(lookUp + "'8'", Map.of()).rowsRead()).isZero();
        assertThat(warehouse
                        .trino
                        .ask(lookUp + "'8'", Map.of("parquet_use_bloom_filter", "false"))
                        .rowsRead())
                .isEqualTo(2000);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "null | null | boolean | [[null], [null]]",
                "null | null | decimal(38,0) | [[null], [null]]",
                "null | null | array<string> | [[null], [null]]",
                "[] | [null] | array<bigint> | [[[]], [[null]]]",
                "52 | \"52\" | string | [[52], [52]]",
                "{} | null | string | [[{}], [null]]",
                "[1, null] | [] | array<bigint> | [[[1, null]], [[]]]",
                "[{\"a\":1}] | null | array<string> | [[[{\"a\":1}]], [null]]",
                "123456789012345678901234567890 | -1 | decimal(38,0) | [[123456789012345678901234567890], [-1]]"
            })
    void aRollUpIsReadAsAHiveTable(String first, String second, String type, String rows) {
        Day day = warehouse.newDay("n bigint, v " + type);
        Location landed = warehouse.s3.newBucket().resolve("2024/03/05/");
        warehouse.put(
                landed.resolve("a.jsonl"),
                "{\"n\": 1, \"v\": %s}\n{\"n\": 2, \"v\": %s}\n"
                        .formatted(first, second)
                        .getBytes(UTF_8));

        warehouse.compact(new Job.Rollup(
                new JobSpec(new Folder("messages", landed), landed, Warehouse.SETTINGS, false, Instant.now()),
                new RollupTarget(day.folder(), day.folder().parent().parent().parent(), null)));

        assertThat(warehouse.trino.rows("SELECT v FROM %s ORDER BY n".formatted(day.table())))
                .hasToString(rows);
    }

    @Test
    void aFeedInMixedFormsIsOneTableAcrossAllItsDays() {
        JsonFeed feed = new JsonFeed(1);
        Table table = warehouse.newTable(JsonFeed.COLUMNS, true);
        Location landing = warehouse.s3.newBucket();

        for (JsonFeed.Day day : feed.days()) {
            Location landed = landing.resolve(day.path());
            Location target =
                    warehouse.addPartition(table, day.path(), JsonFeed.COLUMNS).folder();
            warehouse.put(landed.resolve("feed"), feed.file(day, JsonFeed.Form.MIXED));
            warehouse.compact(new Job.Rollup(
                    new JobSpec(new Folder("messages", landed), landing, Warehouse.SETTINGS, false, Instant.now()),
                    new RollupTarget(target, table.location(), null)));
        }

        assertThat(warehouse.trino.rows(JsonFeed.SELECT.formatted(table.name())))
                .map(Object::toString)
                .isEqualTo(JsonFeed.rows());
    }

    @Test
    void theReadersNoticeDoubledAndMissingRows() {
        Day day = Loans.day(warehouse, 3, 5);
        Day merged = Loans.day(warehouse, 3, 5);
        warehouse.compact(merged.job(Warehouse.SETTINGS));
        Readers readers = readersOf(day);

        assertThat(readers.ask().verdict()).isEqualTo(Verdict.RIGHT);
        Warehouse.copy(warehouse.store, merged.folder(), day.folder());
        assertThat(readers.ask().verdict()).isEqualTo(Verdict.DOUBLED);
        warehouse.empty(day.folder());
        assertThat(readers.ask().verdict()).isEqualTo(Verdict.MISSING);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM %s",
                "SELECT count(*) FROM %s",
                "SELECT count(*) FROM %s WHERE loan_id < 0",
                "SELECT partition_0, count(*) FROM %s GROUP BY 1"
            })
    void aQueryOnAFolderWithAFenceFailsAndNamesIt(String sql) {
        Day day = Loans.day(warehouse, 3, 5);
        swap(Direction.MERGE, day, new InterceptedStore(warehouse.store, new Kill(day.folder(), 1)));
        assertThat(fences(day)).hasSize(1);

        assertThatThrownBy(() -> warehouse.trino.rows(sql.formatted(day.table())))
                .isInstanceOf(QueryFailedException.class)
                .hasMessageContaining(fences(day).get(0));
    }

    @ParameterizedTest
    @EnumSource
    void queriesFailWhereverASwapIsKilledUntilTheNextRun(Direction direction) {
        int kills = 0;
        for (boolean midSwap = true; midSwap; ) {
            Day day = Loans.day(warehouse, 2, 5);
            Readers readers = readersOf(day);
            if (direction == Direction.RESTORE) {
                swap(Direction.MERGE, day, warehouse.store);
            }

            swap(direction, day, new InterceptedStore(warehouse.store, new Kill(day.folder(), ++kills)));

            midSwap = !fences(day).isEmpty();
            assertThat(readers.ask().verdict()).isEqualTo(midSwap ? Verdict.FAILED : Verdict.RIGHT);
            if (midSwap) {
                assertThatThrownBy(() -> warehouse.trino.rows("SELECT count(*) FROM " + day.table()))
                        .hasMessageContaining("run-the-query-again");
            }
            swap(direction, day, warehouse.store);
            assertThat(readers.ask().verdict()).as("after the next run").isEqualTo(Verdict.RIGHT);
        }
        assertThat(kills).as("a fence, an output, the inputs and the fence").isGreaterThanOrEqualTo(4);
    }

    @Test
    void noQueryDuringAMergeOrARestoreIsWrong() {
        Overlap overlap = Overlap.measure(race(), Race.Recipe.DEFAULT, 12);

        assertThat(overlap.swaps()).extracting(Race.Result::direction).contains(Direction.values());
        assertThat(overlap.wrong()).isZero();
    }

    @Test
    void everyQueryDuringACatalogSwapIsRight() {
        Race race = race();

        for (int swap = 0; swap < 2; swap++) {
            assertThat(race.run(Race.Recipe.CATALOG).get(0).overlapping())
                    .isNotEmpty()
                    .allSatisfy(query ->
                            assertThat(query.verdict()).as(query.cause()).isEqualTo(Verdict.RIGHT));
        }
    }

    private static Race race() {
        return new Race(warehouse, 6, 3, Duration.ofMillis(10), new SplittableRandom(1));
    }

    private static Readers readersOf(Day day) {
        return new Readers(warehouse.trino, day.table(), Readers.keys(warehouse.trino, day.table()));
    }

    private static void swap(Direction direction, Day day, ObjectStore through) {
        switch (direction) {
            case MERGE -> warehouse.compaction(through, Clock.systemUTC()).run(day.job(Warehouse.SETTINGS));
            case RESTORE -> warehouse.restore(through, day);
        }
    }

    private static Day awkwardDay(String name, String columns) throws IOException {
        Day day = warehouse.newDay("op string, time_stamp string, id bigint, " + columns);
        try (Stream<Path> files = Files.list(CASES.resolve(name + "/2024/03/05"))) {
            for (Path file : files.toList()) {
                warehouse.put(day.folder().resolve(file.getFileName().toString()), Files.readAllBytes(file));
            }
        }
        return day;
    }

    private static List<String> fences(Day day) {
        return warehouse.store.files(day.folder()).stream()
                .map(StoredObject::name)
                .filter(FileNames::isFence)
                .toList();
    }

    /** Asks for every row, and for each column's least and greatest value, which a wrong statistic would hide. */
    private static void assertSameAnswers(Day day, TableConfig settings, String columns) {
        List<String> queries = List.of("SELECT * FROM " + day.table(), countOfExtremes(day, columns));
        List<List<String>> before = queries.stream().map(TrinoTest::answer).toList();

        FolderReport report = warehouse.compact(day.job(settings));

        assertThat(report.totals().filesIn()).isGreaterThan(1);
        assertThat(before.get(0)).isNotEmpty();
        assertThat(queries.stream().map(TrinoTest::answer).toList()).isEqualTo(before);
    }

    private static String countOfExtremes(Day day, String columns) {
        List<String> names = Stream.of(columns.split(", "))
                .filter(column -> !UNFILTERED.contains(column))
                .flatMap(column -> Collections.nCopies(2, '"' + column.split(" ", 2)[0] + '"').stream())
                .toList();
        List<Object> ends = warehouse
                .trino
                .rows(IntStream.range(0, names.size())
                        .mapToObj(index -> "CAST(%s(%s) AS varchar), typeof(min(%2$s))"
                                .formatted(index % 2 == 0 ? "min" : "max", names.get(index)))
                        .collect(Collectors.joining(", ", "SELECT ", " FROM " + day.table())))
                .get(0);
        return IntStream.range(0, names.size())
                .mapToObj(index -> "SELECT %d, count(*) FROM %s WHERE %s = CAST('%s' AS %s)"
                        .formatted(
                                index,
                                day.table(),
                                names.get(index),
                                ((String) ends.get(2 * index)).replace("'", "''"),
                                ends.get(2 * index + 1)))
                .collect(Collectors.joining(" UNION ALL "));
    }

    private static List<String> answer(String sql) {
        return warehouse.trino.rows(sql).stream()
                .map(row -> Arrays.deepToString(row.toArray()))
                .sorted()
                .toList();
    }
}
