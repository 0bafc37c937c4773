package dev.siltstone.format.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.SiltstoneException;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.buffer.UnorderedRowChecksum;
import dev.siltstone.format.merge.MergeFixture;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.read.RowReader;
import dev.siltstone.format.schema.Schema;
import dev.siltstone.format.sort.SortedOutputs;
import dev.siltstone.testing.DuckDb;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputVerifierTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a changed value       | [1, 2]            | [1, 3]            | column a differs
            another order         | [1, 2]            | [2, 1]            | column a differs
            a null that moved     | [1, NULL]         | [NULL, 1]         | column a differs
            a letter that moved   | ['ab', 'c']       | ['a', 'bc']       | column a differs
            an element that moved | [[1, 2], [3]]     | [[1], [2, 3]]     | column a differs
            a zero's sign         | ['0.0'::DOUBLE]   | ['-0.0'::DOUBLE]  | column a differs
            twins that changed    | [1, 1]            | [2, 2]            | column a differs
            a lost row            | [1, 2, NULL]      | [1, 2]            | its footer is not
            another type          | [1::INTEGER]      | [1::UINTEGER]     | its footer is not
            """)
    void anOutputThatDiffersIsRefused(String fault, String source, String output, String why) throws IOException {
        Path original = write("source", source);
        verify(original, write("same", source));

        assertThatThrownBy(() -> verify(original, write("output", output)), fault)
                .isInstanceOf(SiltstoneException.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            values that changed rows | (1, 'x'), (2, 'y')           | (1, 'y'), (2, 'x')
            twins that changed       | (1, 'x'), (1, 'x')           | (2, 'x'), (2, 'x')
            another row doubled      | (1, 'x'), (1, 'x'), (2, 'x') | (1, 'x'), (2, 'x'), (2, 'x')
            swapped columns          | (1, 2), (3, 4)               | (2, 1), (3, 4)
            a null that changed rows | (1, NULL), (2, 0)            | (1, 0), (2, NULL)
            a letter that moved      | ('ab', 'c'), ('d', 'e')      | ('a', 'bc'), ('d', 'e')
            an element that moved    | (1, [[1, 2], [3]]), (2, [])  | (1, [[1], [2, 3]]), (2, [])
            """)
    void aSortedOutputMayDifferOnlyInTheOrderOfWholeRows(String fault, String source, String output)
            throws IOException {
        DuckDb.write(folder.resolve("source"), "FROM (VALUES %s)".formatted(source));
        DuckDb.write(folder.resolve("sorted"), "FROM (VALUES %s) ORDER BY ALL DESC".formatted(source));
        DuckDb.write(folder.resolve("output"), "FROM (VALUES %s)".formatted(output));

        verifySorted(folder.resolve("source"), folder.resolve("sorted"));
        assertThatThrownBy(() -> verifySorted(folder.resolve("source"), folder.resolve("output")), fault)
                .isInstanceOf(SiltstoneException.class)
                .hasMessageContaining("its rows differ");
    }

    @Test
    void anOutputThatCannotBeReadIsRefused() throws IOException {
        Path source = write("source", "[1, 2]");
        Path output = Files.write(folder.resolve("output"), Arrays.copyOf(Files.readAllBytes(source), 40));

        assertThatThrownBy(() -> verify(source, output))
                .isInstanceOf(SiltstoneException.class)
                .hasMessageContaining("cut short");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMergeWhoseOutputChangesOnDiskFailsAndLeavesNothing(boolean sorted) throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        fixture.addQuery("SELECT range, -range AS negated FROM range(3)");
        // Whenever the merge fans out, its finished files all become copies of one of them.
        Fanout meddling = new Fanout(
                task -> {
                    makeAlike(fixture.scratch());
                    task.run();
                },
                2);
        List<SourceFile> sources = List.of(MergeFixture.source(fixture.inputs().get(0)));

        assertThatThrownBy(() -> new ParquetMerger(meddling)
                        .merge(
                                sources,
                                (sorted ? SortedOutputs.by(SpaceFillingCurve.ZORDER, "range") : WriteOptions.DEFAULT)
                                        .withMaxRows(1),
                                "j",
                                fixture.scratch()))
                .isInstanceOf(SiltstoneException.class)
                .hasMessageContaining("failed its verification");
        assertThat(fixture.scratch()).isEmptyDirectory();
    }

    private static void makeAlike(Path scratch) {
        try (Stream<Path> files = Files.list(scratch)) {
            List<Path> finished =
                    files.filter(file -> file.toFile().length() > 0).toList();
            for (Path file : finished) {
                Files.write(file, Files.readAllBytes(finished.get(0)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path write(String name, String values) {
        DuckDb.write(folder.resolve(name), "SELECT unnest(%s) AS a".formatted(values));
        return folder.resolve(name);
    }

    private static void verifySorted(Path source, Path output) throws IOException {
        FooterReader footers = new FooterReader();
        Schema schema = footers.read(MergeFixture.source(source)).schema();
        UnorderedRowChecksum read = new UnorderedRowChecksum(Fanout.SERIAL);
        long rows = RowReader.ofInputs(List.of(MergeFixture.source(source)), schema, footers, Fanout.SERIAL)
                .readToEnd(read::add);
        new OutputVerifier(footers, Fanout.SERIAL)
                .verify(List.of(new WrittenFile(output, rows)), new OutputFileSpec(schema, Map.of(), ""), rows, read);
    }

    private static void verify(Path source, Path output) throws IOException {
        FooterReader footers = new FooterReader();
        Schema schema = footers.read(MergeFixture.source(source)).schema();
        RowReader reader = RowReader.ofInputs(List.of(MergeFixture.source(source)), schema, footers, Fanout.SERIAL);
        long rows = reader.readToEnd(batch -> {});
        new OutputVerifier(footers, Fanout.SERIAL)
                .verify(
                        List.of(new WrittenFile(output, rows)),
                        new OutputFileSpec(schema, Map.of(), ""),
                        rows,
                        reader.checksums());
    }
}
