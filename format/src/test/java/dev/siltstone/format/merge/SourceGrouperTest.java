package dev.siltstone.format.merge;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.read.FooterReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceGrouperTest {
    @Test
    void aGroupIsGivenBeforeDistantSourcesAreReadSoTheirSchemasNeverPileUp(@TempDir Path folder) throws IOException {
        MergeFixture fixture = new MergeFixture(folder);
        SourceFile number = MergeFixture.source(fixture.addQuery("SELECT 1 AS a"));
        SourceFile text = MergeFixture.source(fixture.addQuery("SELECT 'one' AS a"));
        SourceFile missing = new SourceFile("missing", folder.resolve("missing"), 0, 100);
        List<SourceFile> sources = new ArrayList<>(List.of(number));
        sources.addAll(Collections.nCopies(40, text));
        sources.add(missing);
        SourceGrouper survey =
                new SourceGrouper(sources, Map.of(), new FooterReader(), WriteOptions.DEFAULT, Fanout.SERIAL);

        assertThat(requireNonNull(survey.nextGroup()).sources()).containsExactly(number);
        assertThatThrownBy(survey::nextGroup).isInstanceOf(UncheckedIOException.class);
    }
}
