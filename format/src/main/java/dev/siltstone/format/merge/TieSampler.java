package dev.siltstone.format.merge;

import dev.siltstone.Fanout;
import dev.siltstone.format.RejectedFileException;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.read.RowReader;
import dev.siltstone.format.schema.Schema;
import dev.siltstone.format.ties.TieFinder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Looks for ties among a few files, as a merge would, without merging them. */
public final class TieSampler {
    private TieSampler() {}

    /**
     * The names of the files that a merge would keep apart from those before them. The files lie in an owner-only file
     * in the scratch folder while they are read. A damaged page ends the search.
     *
     * @param files by name, in order
     */
    public static List<String> splits(Map<String, byte[]> files, WriteOptions options, Path scratch)
            throws IOException {
        List<String> splits = new ArrayList<>();
        Path all = Files.createTempFile(scratch, "siltstone-sample-", "");
        try {
            FooterReader footers = new FooterReader();
            SourceGrouper grouper = new SourceGrouper(write(files, all), Map.of(), footers, options, Fanout.SERIAL);
            for (SourceGroup group = grouper.nextGroup(); group != null; group = grouper.nextGroup()) {
                Schema schema = group.spec("").schema();
                try (TieFinder ties =
                        new TieFinder(grouper.tieInputsOf(group), schema, options.primaryKey(), scratch)) {
                    RowReader.ofInputs(group.sources(), schema, footers, Fanout.SERIAL)
                            .readToEnd(ties::add);
                    ties.splits(footers, Fanout.SERIAL).forEach(source -> splits.add(source.name()));
                }
            }
            return splits;
        } catch (RejectedFileException damaged) {
            return splits;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } finally {
            Files.delete(all);
        }
    }

    private static List<SourceFile> write(Map<String, byte[]> files, Path all) throws IOException {
        List<SourceFile> sources = new ArrayList<>();
        try (OutputStream out = Files.newOutputStream(all)) {
            long offset = 0;
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                out.write(file.getValue());
                sources.add(new SourceFile(file.getKey(), all, offset, file.getValue().length));
                offset += file.getValue().length;
            }
        }
        return sources;
    }
}
