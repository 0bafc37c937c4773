package dev.siltstone.job.rollup;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.siltstone.SiltstoneException;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.RowConverter;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.job.merge.ProtectionGroups;
import dev.siltstone.journal.ColumnNote;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Converts groups of sources that must not share an output. Each follows the columns of the one before. */
final class SourceGroupConverter {
    private SourceGroupConverter() {}

    /** A group that fails waits for a later batch, unless all do: it must not hold up the others. */
    static ConversionResult of(
            RowConverter converter, List<List<SourceFile>> groups, ConversionResult.Request first, Path scratch)
            throws IOException {
        ConversionResult.Request request = first;
        List<MergeResult> results = new ArrayList<>();
        List<SiltstoneException> failures = new ArrayList<>();
        Path rejects = scratch.resolve("rejects");
        long rejected = 0;
        List<ColumnNote> notes = new ArrayList<>();
        for (List<SourceFile> group : groups) {
            ConversionResult converted;
            try {
                converted = converter.convert(group, request, Files.createTempDirectory(scratch, "group"));
            } catch (SiltstoneException failure) {
                failures.add(failure);
                continue;
            }
            results.add(converted.result());
            notes.addAll(converted.notes());
            rejected += converted.rejected();
            Path lines = converted.rejects();
            if (lines != null) {
                try (OutputStream all = Files.newOutputStream(rejects, CREATE, APPEND)) {
                    Files.copy(lines, all);
                }
            }
            List<MergeResult.Merged> outputs = converted.result().outputs();
            if (!outputs.isEmpty() && !first.pinned()) {
                request = new ConversionResult.Request(
                        first.output(),
                        first.journal(),
                        outputs.get(0).file(),
                        false,
                        first.declared(),
                        first.skipBytes());
            }
        }
        if (results.isEmpty() && !failures.isEmpty()) {
            throw failures.get(0);
        }
        return new ConversionResult(ProtectionGroups.join(results), rejected > 0 ? rejects : null, rejected, notes);
    }
}
