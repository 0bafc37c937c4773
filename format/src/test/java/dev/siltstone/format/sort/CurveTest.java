package dev.siltstone.format.sort;

import static dev.siltstone.format.merge.MergeFixture.outputs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.MergeFixture;
import dev.siltstone.format.read.RowCounter;
import dev.siltstone.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class CurveTest {
    private static final List<String> KEYS = List.of("a", "b", "c", "d");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"2, 5", "3, 3", "4, 3"})
    void onAGridHilbertStepsToANeighbourAndZOrderInterleavesBits(int keys, int bits) throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        List<String> names = KEYS.subList(0, keys);
        String places = IntStream.range(0, keys)
                .mapToObj(key -> IntStream.range(0, bits)
                                .mapToObj(
                                        bit -> "((range >> %d & 1) << %d)".formatted(bit * keys + keys - 1 - key, bit))
                                .collect(Collectors.joining(" + "))
                        + " AS " + names.get(key))
                .collect(Collectors.joining(", "));
        fixture.addQuery("SELECT range AS z, %s FROM range(%d) ORDER BY hash(z)".formatted(places, 1 << (keys * bits)));

        String zOrder = SortedOutputs.table(
                outputs(fixture.merge(SortedOutputs.by(SpaceFillingCurve.ZORDER, names.toArray(String[]::new)))));
        String hilbert = SortedOutputs.table(
                outputs(fixture.merge(SortedOutputs.by(SpaceFillingCurve.HILBERT, names.toArray(String[]::new)))));

        assertThat(number("SELECT count(*) FROM %s WHERE z = file_row_number".formatted(zOrder)))
                .isEqualTo(1 << (keys * bits));
        String step =
                names.stream().map(key -> "abs(x.%1$s - y.%1$s)".formatted(key)).collect(Collectors.joining(" + "));
        assertThat(number("SELECT max(%s) FROM %s x JOIN %2$s y ON x.file_row_number + 1 = y.file_row_number"
                        .formatted(step, hilbert)))
                .isEqualTo(1);
    }

    static Stream<Object[]> keys() {
        List<List<String>> pairs = List.of(
                List.of("x", "y"),
                List.of(
                        "exp(40 * x)",
                        "'one long prefix for all/' || lpad(floor(y ** 4 * 1e12)::BIGINT::TEXT, 13, '0')"),
                List.of("floor(1000 ** x)", "floor(y * 12)"),
                List.of("CASE WHEN x > 0.4 THEN -x END", "x + y / 10"));
        return Stream.of(SpaceFillingCurve.values())
                .flatMap(curve -> pairs.stream().map(pair -> new Object[] {curve, pair.get(0), pair.get(1)}));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void aPointFilterOnEitherKeyOpensAtMostAQuarterOfThePagesOrFiles(SpaceFillingCurve curve, String a, String b)
            throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        fixture.addQuery("""
                SELECT %s AS a, %s AS b
                FROM (SELECT hash(range) / 2 ** 64 AS x, hash(hash(range) + 7) / 2 ** 64 AS y FROM range(140003))
                """.formatted(a, b));
        WriteOptions options = SortedOutputs.by(curve, "a", "b");

        assertPrunes(outputs(fixture.merge(options)), 64, 4);
        assertPrunes(outputs(fixture.merge(options.withMaxRows(2188))), 64, 4);
        // Too little memory for all the sort columns, so the first boundaries come from a sample.

        assertPrunes(outputs(fixture.merge(options.withMaxRows(2188), 2 << 20)), 72, 4);
        // A page may then hold rows of two cells, and in Z-order those can lie far apart.
        assertPrunes(outputs(fixture.merge(options, 2 << 20)), 64, curve == SpaceFillingCurve.HILBERT ? 4 : 3);
    }

    @ParameterizedTest
    @EnumSource
    void aSpillChangesNoRowsPlaceWhileTheKeysFitInMemory(SpaceFillingCurve curve) throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        fixture.addQuery(
                "SELECT hash(range) % 5 AS a, hash(range + 9999) % 40 AS b, repeat('x', 200) AS c FROM range(9000)");
        WriteOptions options = SortedOutputs.by(curve, "a", "b").withMaxRows(500);

        List<Path> onDisk = outputs(fixture.merge(options, 600 << 10));

        assertThat(SortedOutputs.origins(onDisk, ""))
                .isEqualTo(SortedOutputs.origins(outputs(fixture.merge(options)), ""));
        assertThat(onDisk).map(RowCounter::rows).hasSize(18).containsOnly(500L);
    }

    @Test
    void aSortThatSpillsHasTheRowGroupsOfAPlainMerge() throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        fixture.addQuery("SELECT hash(range) AS a, hash(range + 99999) AS b, repeat('x', 5000) AS c FROM range(30000)");

        List<RowGroup> groups = SortedOutputs.footer(
                        outputs(fixture.merge(SortedOutputs.by(SpaceFillingCurve.HILBERT, "a", "b")))
                                .get(0))
                .row_groups;

        assertThat(groups)
                .hasSameSizeAs(SortedOutputs.footer(outputs(fixture.merge()).get(0)).row_groups)
                .map(RowGroup::getNum_rows)
                .containsOnly(10_000L);
    }

    @ParameterizedTest
    @CsvSource({
        "40000, 65, 40000, 2500",
        "200000, 65, 200000, 3125",
        "1000000, 65, 250000, 15625",
        "2000000, 30, 250000, 15625",
        "2000000, 65, 125000, 15625",
        "8000000, 65, 250000, 15625"
    })
    void onlyAFileThatTrinoReadsInSplitsGetsMoreRowGroupsThanAPlainMerge(
            long rows, int compressedRowBytes, long groupRows, int pageRows) {
        RowSize rowSize = new RowSize(265, compressedRowBytes);

        assertThat(RowGroupPlan.of(rows, rowSize, Long.MAX_VALUE, WriteOptions.DEFAULT.targetSize()))
                .isEqualTo(new RowGroupPlan(rows, rows, groupRows, pageRows, false));
    }

    /** No value is within more bounds than one of the lower bounds is, so probing those probes all. */
    private static void assertPrunes(List<Path> files, int mostParts, int oneIn) throws IOException {
        long pageRows = files.size() == 1 ? SortedOutputs.firstPageRows(files.get(0)) : Long.MAX_VALUE;
        for (String key : List.of("a", "b")) {
            String bounds = """
                    WITH bounds AS (
                      SELECT min(%1$s) AS low, max(%1$s) AS high FROM %2$s GROUP BY file_index, file_row_number // %3$d)
                    """.formatted(key, SortedOutputs.table(files), pageRows);
            long parts = number(bounds + "SELECT count(*) FROM bounds");
            String worst =
                    "SELECT max((SELECT count(*) FROM bounds WHERE probe.low BETWEEN low AND high)) FROM bounds probe";

            assertThat(parts).isBetween(64L, (long) mostParts);
            assertThat(number(bounds + worst)).as(key).isBetween(1L, parts / oneIn);
        }
    }

    private static long number(String query) {
        return ((Number) DuckDb.query(query).get(0).get(0)).longValue();
    }
}
