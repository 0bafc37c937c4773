package dev.siltstone.format.merge;

import dev.siltstone.Fanout;
import dev.siltstone.format.Clustering;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.RejectedFileException;
import dev.siltstone.format.ScratchFiles;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.buffer.ColumnChecksum;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.buffer.UnorderedRowChecksum;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.read.RowReader;
import dev.siltstone.format.schema.Schema;
import dev.siltstone.format.sort.ClusteringRewriter;
import dev.siltstone.format.ties.TieFinder;
import dev.siltstone.format.write.OutputFileSpec;
import dev.siltstone.format.write.OutputVerifier;
import dev.siltstone.format.write.RollingFileWriter;
import dev.siltstone.format.write.WrittenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Merges Parquet files column by column, in memory that does not grow with their number. */
public final class ParquetMerger implements Merger {
    private final Fanout fanout;
    private final long sortMemory;

    /** Several folders may be merged at once, but only as many are sorted as the heap has room for. */
    private final Semaphore sorts = new Semaphore(
            (int) Math.max(1, Math.min(1 << 10, Runtime.getRuntime().maxMemory() / ClusteringRewriter.HEAP)), true);

    /** The work is CPU-bound, so the fanout should have one thread for each core. */
    public ParquetMerger(Fanout fanout) {
        this(fanout, ClusteringRewriter.MEMORY);
    }

    ParquetMerger(Fanout fanout, long sortMemory) {
        this.fanout = fanout;
        this.sortMemory = sortMemory;
    }

    @Override
    public MergeResult merge(List<SourceFile> sources, WriteOptions options, String journal, Path scratch)
            throws IOException {
        FooterReader footers = new FooterReader();
        Map<String, MergeResult.Rejected> rejected = new HashMap<>();
        try {
            while (true) {
                try (ScratchFiles files = new ScratchFiles(scratch)) {
                    SourceGrouper grouper = new SourceGrouper(sources, rejected, footers, options, fanout);
                    MergeAttempt attempt = new MergeAttempt(options, journal, footers, files, scratch);
                    attempt.write(grouper, true);
                    files.keep();
                    return grouper.result(attempt.outputs, attempt.tied);
                } catch (RejectedFileException first) {
                    // A damaged page was found after earlier rows were written. Checking all sources now means one
                    // restart instead of one for each damaged file.
                    int known = rejected.size();
                    if (known == 0) {
                        sources.forEach(source -> check(source, footers, rejected));
                    }
                    // Adjacent files share the read limits, so a file can be rejected although it is readable alone.
                    if (rejected.size() == known) {
                        rejected.put(first.rejected().source(), first.rejected());
                    }
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** One attempt to write all the outputs. */
    private final class MergeAttempt {
        final List<MergeResult.Merged> outputs = new ArrayList<>();
        final List<String> tied = new ArrayList<>();
        private final WriteOptions options;
        private final String journal;
        private final FooterReader footers;
        private final ScratchFiles files;
        private final Path scratch;

        MergeAttempt(WriteOptions options, String journal, FooterReader footers, ScratchFiles files, Path scratch) {
            this.options = options;
            this.journal = journal;
            this.footers = footers;
            this.files = files;
            this.scratch = scratch;
        }

        void write(SourceGrouper grouper, boolean findTies) throws IOException {
            Clustering clustering = options.clustering();
            for (SourceGroup group = grouper.nextGroup(); group != null; group = grouper.nextGroup()) {
                if (group.sources().size() == 1 && group.sources().get(0).keptIfAlone()) {
                    continue;
                }
                if (clustering != null) {
                    writeSorted(group, clustering);
                } else {
                    List<TieFinder.Input> tieInputs = findTies ? grouper.tieInputsOf(group) : List.of();
                    writeInParts(group.sources(), writeUnlessTied(group, tieInputs));
                }
            }
        }

        /**
         * Ties are rare, so a group is written during the search for them. If there are ties, this discards the outputs
         * and returns the sources at which to split the group.
         */
        private List<SourceFile> writeUnlessTied(SourceGroup group, List<TieFinder.Input> tieInputs)
                throws IOException {
            OutputFileSpec plain = group.spec(journal);
            OutputFileSpec spec =
                    (options.orderColumns() ? plain.withOrderColumns() : plain).withBlooms(options.blooms());
            try (RollingFileWriter writer = new RollingFileWriter(spec, options, files, fanout);
                    TieFinder ties = new TieFinder(tieInputs, spec.schema(), options.primaryKey(), scratch)) {
                List<ColumnChecksum> read =
                        copyRows(RowReader.ofInputs(group.sources(), spec.schema(), footers, fanout), writer, ties);
                List<WrittenFile> written = writer.finish();
                List<SourceFile> splits = ties.splits(footers, fanout);
                if (splits.isEmpty()) {
                    new OutputVerifier(footers, fanout).verify(written, spec, group.rows(), read);
                    outputs.addAll(group.assignSpans(written));
                } else {
                    for (WrittenFile discarded : written) {
                        Files.delete(discarded.file());
                    }
                }
                return splits;
            }
        }

        private void writeInParts(List<SourceFile> sources, List<SourceFile> splits) throws IOException {
            if (splits.isEmpty()) {
                return;
            }
            List<SourceFile> rest = sources;
            for (SourceFile split : splits) {
                int end = rest.indexOf(split);
                write(new SourceGrouper(rest.subList(0, end), Map.of(), footers, options, fanout), false);
                rest = rest.subList(end, rest.size());
                tied.add(split.name());
            }
            write(new SourceGrouper(rest, Map.of(), footers, options, fanout), false);
        }

        private void writeSorted(SourceGroup group, Clustering clustering) throws IOException {
            OutputFileSpec unsorted = group.spec(journal);
            ClusteringRewriter rewriter = new ClusteringRewriter(
                    group.sources(), group.rows(), group.isInChangeOrder(), unsorted, clustering, options, footers);
            OutputFileSpec spec = rewriter.spec().withBlooms(options.blooms());
            sorts.acquireUninterruptibly();
            try (RollingFileWriter writer = new RollingFileWriter(spec, options, files, fanout)) {
                UnorderedRowChecksum read = rewriter.rewrite(writer, sortMemory, files, fanout);
                List<WrittenFile> written = writer.finish();
                new OutputVerifier(footers, fanout).verify(written, spec, group.rows(), read);
                outputs.addAll(group.assignSortedSpans(written));
            } finally {
                sorts.release();
            }
        }
    }

    private static List<ColumnChecksum> copyRows(RowReader reader, RollingFileWriter writer, TieFinder ties)
            throws IOException {
        RowBuffer buffer = reader.buffer();
        while (reader.readBatch()) {
            if (RollingFileWriter.fillsRowGroup(buffer)) {
                writer.write(buffer, () -> ties.add(buffer));
            }
        }
        writer.write(buffer, () -> ties.add(buffer));
        return reader.checksums();
    }

    private static void check(SourceFile source, FooterReader footers, Map<String, MergeResult.Rejected> rejected) {
        try {
            Schema schema = footers.read(source).schema();
            // A small file's columns are read sooner than they are handed to other threads.
            RowReader.ofInputs(List.of(source), schema, footers, Fanout.SERIAL).readToEnd(rows -> {});
        } catch (RejectedFileException rejection) {
            rejected.put(rejection.rejected().source(), rejection.rejected());
        }
    }
}
