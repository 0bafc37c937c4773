package dev.siltstone.format.sort;

import static dev.siltstone.format.merge.MergeFixture.outputs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.MergeFixture;
import dev.siltstone.format.read.HandmadeFile;
import dev.siltstone.format.read.ParquetJava;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainSortTest {
    private static final WriteOptions BY_KEY = SortedOutputs.by(SpaceFillingCurve.ZORDER, "key");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(n % 255 - 127)::TINYINT",
                "(n % 1000 - 500)::INTEGER",
                "[-9223372036854775808, 9223372036854775807, n - 500000, 0][1 + n % 4]::BIGINT",
                "(n * 4294)::UINTEGER",
                "hash(n % 300)",
                "['nan', '-nan', 'inf', '-inf', '0.0', '-0.0', (n - 500000)::TEXT, '-1e-320'][1 + n % 8]::DOUBLE",
                "['nan', '-nan', 'inf', '-inf', '0.0', '-0.0', (n - 500000)::TEXT][1 + n % 7]::FLOAT",
                "((n - 500000) / 100)::DECIMAL(9, 2)",
                "((n - 500000) * 1000003)::DECIMAL(18, 2)",
                "((n % 19 - 9)::HUGEINT * (10 ** (n % 35))::HUGEINT + n % 3)::DECIMAL(38, 0)",
                "n % 2 = 0",
                "repeat('a shared prefix/', n % 3) || ['', 'é', chr(0), 'z', 'Z' || n % 50, '1234567', '12345678'][1 + n % 7]",
                "unhex(md5(n::TEXT)[:2 * (n % 10)])",
                "DATE '1970-01-01' + (n % 900 - 450)::INTEGER",
                "md5((n % 200)::TEXT)::UUID"
            })
    void oneKeyGivesTheOrderOfDuckDbInMemoryAndOnDisk(String key) throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        for (int file = 0; file < 2; file++) {
            fixture.addQuery("""
                    SELECT n, CASE WHEN n %% 11 > 0 THEN %s END AS "Key"
                    FROM (SELECT (hash(range, %d) %% 1000000)::BIGINT AS n FROM range(400))
                    """.formatted(key, file));
        }
        assertSorted(fixture);
    }

    @Test
    void decimalsOfAnyLengthSortByValue() throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        Random random = new Random(1);
        List<Consumer<Group>> rows = new ArrayList<>();
        for (int row = 0; row < 800; row++) {
            BigInteger value =
                    new BigInteger(random.nextInt(100), random).subtract(new BigInteger(random.nextInt(70), random));
            byte[] sign = new byte[random.nextInt(3)];
            Arrays.fill(sign, (byte) (value.signum() >> 1));
            rows.add(group ->
                    group.add("key", Binary.fromConstantByteArray(HandmadeFile.join(sign, value.toByteArray()))));
        }
        ParquetJava.write(fixture.next(), "required binary key (DECIMAL(38,0));", Map.of(), rows);
        assertSorted(fixture);
    }

    @Test
    void theFooterDeclaresAPlainSortAndNoOtherOrder() throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        fixture.addQuery("SELECT {'a': 1, 'b': 2} AS pair, range AS key, 1 AS other FROM range(5000)");

        assertThat(SortedOutputs.footer(outputs(fixture.merge(BY_KEY)).get(0)).row_groups)
                .hasSize(1)
                .allMatch(group -> group.sorting_columns.equals(List.of(new SortingColumn(2, false, true))));
        for (WriteOptions other : List.of(
                SortedOutputs.by(SpaceFillingCurve.ZORDER, "key", "other"),
                SortedOutputs.by(SpaceFillingCurve.ZORDER, "absent"))) {
            assertThat(SortedOutputs.footer(outputs(fixture.merge(other)).get(0)).row_groups)
                    .noneMatch(group -> group.isSetSorting_columns());
        }
    }

    private static void assertSorted(MergeFixture fixture) throws IOException {
        List<Path> inMemory = outputs(fixture.merge(BY_KEY));
        List<Path> onDisk = outputs(fixture.merge(BY_KEY, 8 << 10));

        List<List<Object>> expected = SortedOutputs.origins(inMemory, "key NULLS FIRST, _source_file, _source_row");
        assertThat(SortedOutputs.origins(inMemory, "")).hasSize(800).isEqualTo(expected);
        assertThat(SortedOutputs.origins(onDisk, "")).isEqualTo(expected);
        assertThat(SortedOutputs.inChangeOrder(onDisk)).isEqualTo(MergeFixture.rows(fixture.inputs()));
    }
}
