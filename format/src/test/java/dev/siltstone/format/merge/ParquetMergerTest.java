package dev.siltstone.format.merge;

import static dev.siltstone.format.merge.MergeFixture.outputs;
import static dev.siltstone.format.merge.MergeFixture.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.siltstone.Fanout;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.Codec;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.MergeResult.Merged;
import dev.siltstone.format.MergeResult.Rejected;
import dev.siltstone.format.RejectionReason;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.testing.DuckDb;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ParquetMergerTest {
    private MergeFixture fixture;

    @BeforeEach
    void setUp(@TempDir Path folder) throws IOException {
        fixture = new MergeFixture(folder);
    }

    @ParameterizedTest
    @EnumSource(Codec.class)
    void changeFilesBecomeOneFileWithTheSameRowsAndTypes(Codec codec) throws IOException {
        for (int rows : List.of(3, 0, 1500, 1)) {
            fixture.addSample(rows);
        }

        MergeResult result = fixture.merge(new WriteOptions(1 << 30, Long.MAX_VALUE, codec));

        assertThat(rows(outputs(result))).isEqualTo(rows(fixture.inputs()));
        assertThat(spans(result)).containsExactly("0:3 1:0 2:1500 3:1");
        assertThat(DuckDb.query("SELECT DISTINCT compression FROM parquet_metadata(%s)"
                        .formatted(DuckDb.literal(outputs(result).get(0)))))
                .containsExactly(List.of(codec.name()));
    }

    @ParameterizedTest
    @CsvSource({"500, 20", "20, 1000"})
    void orderColumnsAddUnderTwoPercent(int files, int rows) throws IOException {
        for (int file = 0; file < files; file++) {
            fixture.addSample(rows);
        }
        long plain = Files.size(fixture.merged());

        Path ordered = outputs(fixture.merge(WriteOptions.DEFAULT.withOrderColumns(true)))
                .get(0);

        assertThat(Files.size(ordered)).isStrictlyBetween(plain, plain * 102 / 100);
    }

    @Test
    void sourcesMayBeStretchesOfOneFile() throws IOException {
        byte[] first = Files.readAllBytes(fixture.addSample(5));
        byte[] second = Files.readAllBytes(fixture.addSample(30_000));
        Path both = Files.write(fixture.scratch().resolve("both"), new byte[7]);
        Files.write(both, first, StandardOpenOption.APPEND);
        Files.write(both, second, StandardOpenOption.APPEND);
        List<SourceFile> sources = List.of(
                new SourceFile("a", both, 7, first.length),
                new SourceFile("b", both, 7L + first.length, second.length));

        MergeResult result =
                new ParquetMerger(Fanout.SERIAL).merge(sources, WriteOptions.DEFAULT, "j", fixture.scratch());

        assertThat(rows(outputs(result))).isEqualTo(rows(fixture.inputs()));
    }

    @Test
    void aRowLimitCutsInsideSourcesAndLeavesNoEmptyLastFile() throws IOException {
        for (int rows : List.of(0, 25, 5, 0)) {
            fixture.addSample(rows);
        }

        MergeResult result = fixture.merge(new WriteOptions(1 << 30, 10, Codec.ZSTD));

        assertThat(spans(result)).containsExactly("0:0 1:10", "1:10", "1:5 2:5 3:0");
        assertThat(rows(outputs(result))).isEqualTo(rows(fixture.inputs()));
    }

    @ParameterizedTest
    @CsvSource({"65536,ZSTD", "100000,UNCOMPRESSED", "200000,SNAPPY"})
    void filesComeCloseToTheTargetSizeAndNeverPassIt(long target, Codec codec) throws IOException {
        for (int i = 0; i < 5; i++) {
            fixture.addSample(1000);
        }

        List<Path> outputs = outputs(fixture.merge(new WriteOptions(target, Long.MAX_VALUE, codec)));

        assertThat(outputs)
                .hasSizeGreaterThan(2)
                .allSatisfy(file -> assertThat(Files.size(file)).isLessThanOrEqualTo(target));
        assertThat(outputs.subList(0, outputs.size() - 1))
                .allSatisfy(file -> assertThat(Files.size(file)).isGreaterThan(target * 3 / 4));
        assertThat(rows(outputs)).isEqualTo(rows(fixture.inputs()));
    }

    @Test
    void aRowLargerThanTheTargetGetsAFileOfItsOwn() throws IOException {
        fixture.addQuery("SELECT repeat('x', CASE WHEN i = 3 THEN 50000 ELSE 5 END) AS text FROM range(6) t(i)");

        MergeResult result = fixture.merge(new WriteOptions(10_000, Long.MAX_VALUE, Codec.UNCOMPRESSED));

        assertThat(spans(result)).containsExactly("0:3", "0:1", "0:2");
        assertThat(rows(outputs(result))).isEqualTo(rows(fixture.inputs()));
    }

    @Test
    void rowsThatDoNotFitInMemoryTogetherGoToSeveralRowGroups() throws IOException {
        String select = "SELECT i, [i, i + 1] AS pair, repeat('x', 5000) || (i % 3) AS text FROM range(10000) t(i)";
        fixture.addQuery(select);
        fixture.addQuery(select);

        String merged = DuckDb.literal(fixture.merged());

        assertThat(DuckDb.query("SELECT num_row_groups FROM parquet_file_metadata(%s)".formatted(merged)))
                .containsExactly(List.of(2L));
        assertThat(
                        DuckDb.query(
                                "SELECT count(*) FROM read_parquet(" + merged + ", file_row_number = true)"
                                        + " WHERE i = file_row_number % 10000 AND pair = [i, i + 1] AND text = repeat('x', 5000) || (i % 3)"))
                .containsExactly(List.of(20_000L));
    }

    @Test
    void sourcesWithNoRowsAtAllGiveOneEmptyFile() throws IOException {
        fixture.addQuery("SELECT 1 AS a WHERE false");
        fixture.addQuery("SELECT 'x' AS a WHERE false");

        MergeResult result = fixture.merge();

        assertThat(spans(result)).containsExactly("0:0 1:0");
        assertThat(rows(outputs(result))).isEmpty();
    }

    @Test
    void anOutputNamesItsJournalToTheMergeThatTakesItIn() throws IOException {
        fixture.addSample(2);
        Files.copy(fixture.merged(), fixture.next());

        MergeResult result = fixture.merge();

        assertThat(result.journals()).isEqualTo(Map.of("1.parquet", MergeFixture.JOURNAL));
        assertThat(spans(result)).containsExactly("0:2 1:2");
    }

    @Test
    void noOutputSpansARejectedSourceAndOneLeftAloneIsNotRewritten() throws IOException {
        fixture.addSample(1);
        fixture.addSample(2);
        fixture.add(Arrays.copyOf(SampleFiles.changeFile(1, 5, MergeFixture.NOON), 900));
        fixture.addSample(3);
        Files.writeString(fixture.next(".csv"), "I,1,text\n");
        fixture.add("I,1,text\n".getBytes(UTF_8));
        fixture.addSample(4);
        fixture.addSample(5);
        fixture.add("PARE....PARE".getBytes(UTF_8));
        fixture.addSample(6);

        MergeResult result = fixture.keepLoneFiles().merge();

        assertThat(spans(result)).containsExactly("0:1 1:2", "6:4 7:5");
        assertThat(result.rejected())
                .extracting(Rejected::source, Rejected::reason)
                .containsExactly(
                        tuple("2.parquet", RejectionReason.DAMAGED),
                        tuple("4.csv", RejectionReason.NOT_PARQUET),
                        tuple("5.parquet", RejectionReason.DAMAGED),
                        tuple("8.parquet", RejectionReason.ENCRYPTED));
    }

    @Test
    void damageDeepInASourceLeavesNoneOfItsRowsOrColumnsBehind() throws IOException {
        Path sample = fixture.addSample(50_000);
        Path checksummed = Files.move(fixture.merged(), fixture.scratch().resolveSibling("checksummed"));
        long lastColumn = (Long) DuckDb.query(
                        "SELECT max(data_page_offset) FROM parquet_metadata(%s)".formatted(DuckDb.literal(checksummed)))
                .get(0)
                .get(0);
        byte[] damaged = Files.readAllBytes(checksummed);
        damaged[(int) lastColumn + 6000] ^= 1;
        DuckDb.write(sample, "SELECT 0 AS a");
        fixture.addQuery("SELECT 1 AS a");
        fixture.add(damaged);
        fixture.addQuery("SELECT 3 AS a");
        fixture.add(damaged);

        MergeResult result = fixture.keepLoneFiles().merge(new WriteOptions(1 << 30, 1000, Codec.ZSTD));

        assertThat(spans(result)).containsExactly("0:1 1:1");
        assertThat(result.rejected())
                .containsExactly(
                        new Rejected("2.parquet", RejectionReason.DAMAGED, "a page does not match its checksum"),
                        new Rejected("4.parquet", RejectionReason.DAMAGED, "a page does not match its checksum"));
        assertThat(DuckDb.query("FROM " + DuckDb.literal(outputs(result).get(0))))
                .containsExactly(List.of(0), List.of(1));
        assertThat(fixture.scratch().toFile().list()).hasSize(1);
    }

    @Test
    void aFailingDiskIsNotBlamedOnASource() throws IOException {
        fixture.addSample(1);
        Files.delete(fixture.addSample(1));

        assertThatThrownBy(fixture::merge).isInstanceOf(FileNotFoundException.class);
    }

    private static List<String> spans(MergeResult result) {
        return result.outputs().stream()
                .map(Merged::spans)
                .map(spans -> spans.stream()
                        .map(span -> span.source().replace(".parquet", "") + ":" + span.rows())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
