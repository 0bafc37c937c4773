package dev.siltstone.stream.jsonl;

import static dev.siltstone.stream.jsonl.ConverterFixture.gzip;
import static dev.siltstone.stream.jsonl.ConverterFixture.rejects;
import static dev.siltstone.stream.jsonl.ConverterFixture.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.siltstone.Fanout;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.RejectionReason;
import dev.siltstone.format.SourceRowSpan;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.write.TemplateColumn;
import dev.siltstone.format.write.ValueType;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class JsonToParquetConverterTest {
    private final Path folder;
    private final ConverterFixture fixture;

    JsonToParquetConverterTest(@TempDir Path folder) {
        this.folder = folder;
        fixture = new ConverterFixture(folder);
    }

    @Test
    void jsonThatSpansLinesIsNotTakenApartForAnObjectInsideIt() throws Exception {
        ConversionResult conversion = fixture.convertFiles(
                "[\r\n{\"a\":1},\r\n{\"a\":2}\r\n]".getBytes(UTF_8),
                "\n{\n  \"parts\": [\n    {\"a\":3}\n  ]\n}\n".getBytes(UTF_8),
                "{\"a\":4}\n{\n".getBytes(UTF_8));

        assertThat(ConverterFixture.query("select a from " + ConverterFixture.table(conversion)))
                .containsExactly("1", "2", "null", "4");
        assertThat(conversion.rejected()).isEqualTo(1);
    }

    @Test
    void aBadLineIsKeptWholeInTheRejectsAndLeavesNoTraceInTheRows() throws Exception {
        String tooLong = "{\"a\":\"" + "x".repeat(JsonLimits.LINE_BYTES) + "\"}";
        String tooDeep = "{\"a\":" + "[".repeat(JsonLimits.DEPTH) + "]".repeat(JsonLimits.DEPTH) + "}";
        byte[] overlong = {'{', '"', 'a', '"', ':', '"', (byte) 0xC0, (byte) 0x80, '"', '}', '\n'};

        ConversionResult conversion = fixture.convertFiles(join(
                bytes("\uFEFF{\"a\":1}\r\n\r\n{\"a\":\"x\",\"b\":\n" + tooLong + "\n" + tooDeep + "\n"),
                overlong,
                bytes("{\"a\":\"\\ud800\"}\n{\"a\":2}")));

        assertThat(rows(conversion)).containsExactly("1", "2");
        assertThat(conversion.rejected()).isEqualTo(5);
        List<RejectedLine> rejects = rejects(conversion);
        assertThat(rejects).extracting(RejectedLine::line).containsExactly(3L, 4L, 4L, 5L, 6L, 7L);
        assertThat(rejects.get(1).text() + rejects.get(2).text()).isEqualTo(tooLong);
        assertThat(rejects.get(3).reason()).contains("nested");
        assertThat(rejects.get(4).base64()).isEqualTo("eyJhIjoiwIAifQ==");
    }

    @Test
    void aFileThatCannotBeReadGivesNoRowAndNoColumn() throws Exception {
        byte[] large = gzip("{\"lost\":1}\n".repeat(20_000));

        ConversionResult conversion = fixture.convertFiles(
                join(gzip("{\"a\":1}\n"), gzip("{\"a\":2}\n")),
                Arrays.copyOf(large, large.length - 3),
                join(gzip("{\"a\":9}\n"), Arrays.copyOf(large, 4)),
                bytes("a,b\n1,2\n"),
                bytes("tar\0\0\n{\"a\":9}\n"),
                bytes("\n"));

        assertThat(rows(conversion)).containsExactly("1", "2");
        assertThat(conversion.rejects()).isNull();
        assertThat(conversion.result().outputs().get(0).spans())
                .containsExactly(new SourceRowSpan("0", 2), new SourceRowSpan("5", 0));
        assertThat(conversion.result().rejected())
                .allMatch(rejected -> rejected.reason() == RejectionReason.DAMAGED)
                .extracting(MergeResult.Rejected::source)
                .containsExactly("1", "2", "3", "4");
    }

    @Test
    void withNoColumnAtAllTheSourcesAreLeftAlone() throws Exception {
        MergeResult result = fixture.convertLines("{}").result();

        assertThat(result.outputs()).isEmpty();
        assertThat(result.rejected())
                .extracting(MergeResult.Rejected::reason)
                .containsExactly(RejectionReason.UNSUPPORTED);
    }

    @Test
    void blankLinesAloneGiveNoFileEvenIfTheColumnsAreKnown() throws Exception {
        fixture.useSchemaOfQuery("select 1 a");

        MergeResult result = fixture.convertLines("", " ", "").result();

        assertThat(result.outputs()).isEmpty();
        assertThat(result.rejected())
                .extracting(MergeResult.Rejected::why)
                .containsExactly("it has no message to roll up");
    }

    @Test
    void whatWasRolledUpBeforeIsSkippedAndLineNumbersStayTrue() throws Exception {
        String old = "{\"a\":1}\n{\"a\":2}\n";
        long packed = gzip(old).length;
        fixture.skipBytes = Map.of("0", (long) old.length(), "1", packed, "2", packed);

        ConversionResult conversion =
                fixture.convertFiles(bytes(old + "bad\n"), join(gzip(old), gzip("{\"a\":3}\nbad")), gzip(old));

        assertThat(rows(conversion)).containsExactly("3");
        assertThat(rejects(conversion))
                .extracting(RejectedLine::origin, RejectedLine::line)
                .containsExactly(tuple("0", 3L), tuple("1", 4L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void duckDbFindsTheSameRowsInTheLinesAndInTheOutputs(int seed) throws Exception {
        Random random = new Random(seed);
        byte[][] files = new byte[5][];
        StringBuilder all = new StringBuilder();
        for (int file = 0; file < files.length; file++) {
            String text = Stream.generate(() -> message(random))
                    .limit(random.nextInt(file == 2 ? 20_000 : 500))
                    .collect(Collectors.joining());
            files[file] = random.nextBoolean() ? gzip(text) : bytes(text);
            all.append(text);
        }
        fixture.converter = new JsonToParquetConverter(Fanout.ofThreads(3), seed % 2 == 0 ? 0 : 1 << 30);
        fixture.output = WriteOptions.DEFAULT.withMaxRows(7000);
        fixture.declared = List.of(TemplateColumn.of("m", ValueType.of(ValueType.Kind.JSON), false));

        ConversionResult conversion = fixture.convertFiles(files);

        String select = "select i::varchar, d::varchar, s, b, l::varchar, m::varchar, %s::varchar from %s";
        String lines = ("read_json('%s', format = 'newline_delimited', columns = {i: 'bigint', d: 'double', "
                        + "s: 'varchar', b: 'boolean', l: 'double[]', m: 'json', p: 'struct(x double)'})")
                .formatted(Files.writeString(folder.resolve("all.jsonl"), all));
        assertThat(conversion.rejected()).isZero();
        assertThat(ConverterFixture.query(select.formatted("p_x", ConverterFixture.table(conversion))))
                .isEqualTo(ConverterFixture.query(select.formatted("p.x", lines)));
    }

    private static String message(Random random) {
        double any = Double.longBitsToDouble(random.nextLong() & ~(1L << 52));
        List<String> fields = new ArrayList<>(List.of(
                "'i':" + (random.nextLong() >> random.nextInt(64)),
                "'d':" + pick(random, any, random.nextDouble(), random.nextInt(), "null"),
                "'s':'" + pick(random, "", "é\\n", "\\ud83d\\ude00", "\\\\", "x".repeat(random.nextInt(300))) + "'",
                "'b':" + random.nextBoolean(),
                "'l':" + pick(random, "[]", "[null]", "[1, null, " + random.nextFloat() + "]", "null"),
                "'m':" + pick(random, 52, "'52'", "[1,{'a':[]}]", true, "{}"),
                "'p':{'x':%d.%07d}".formatted(random.nextInt(-180, 180), random.nextInt(10_000_000))));
        Collections.shuffle(fields, random);
        return "{" + String.join(",", fields.subList(0, random.nextInt(8))).replace('\'', '"') + "}\n";
    }

    private static Object pick(Random random, Object... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Stream.of(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }
}
