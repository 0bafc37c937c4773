package dev.siltstone.job.rollup;

import static java.util.Objects.requireNonNull;

import dev.siltstone.backup.ArchiveReader;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.RewriteContext;
import dev.siltstone.commit.RewriteOutput;
import dev.siltstone.config.TableConfig;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.job.merge.MergeRewriter;
import dev.siltstone.job.merge.MergedInputs;
import dev.siltstone.job.merge.ProtectionGroups;
import dev.siltstone.journal.Batch;
import dev.siltstone.journal.BatchFiles;
import dev.siltstone.journal.BatchIntent;
import dev.siltstone.journal.BatchPhase;
import dev.siltstone.journal.InputFile;
import dev.siltstone.journal.JournalReader;
import dev.siltstone.lake.ClusteringTag;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.MergeHints;
import dev.siltstone.store.Location;
import dev.siltstone.store.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the JSON Lines in a batch's archive into Parquet. */
public final class RollupRewriter {
    private final RewriteContext context;
    private final Batch batch;
    private final RollupTarget rollup;
    private final ProtectionGroups groups;

    private RollupRewriter(RewriteContext context, RollupTarget rollup) {
        this.context = context;
        this.batch = context.batch();
        this.rollup = rollup;
        this.groups = new ProtectionGroups(context.environment(), batch);
    }

    /** A batch within the target merges earlier outputs. */
    public static RewriteOutput rewrite(RewriteContext context, TableConfig config, RollupTarget target)
            throws IOException {
        return context.batch().intent().source().equals(target.destination())
                ? new MergeRewriter(context, config).merge()
                : new RollupRewriter(context, target).convert(context.scratch());
    }

    private RewriteOutput convert(Path folder) throws IOException {
        BatchFiles contents = batch.contents();
        MergeHints hints = requireNonNull(contents.hints());
        // Sorting and order columns are left to the merge that follows, which sees from the names that they are
        // lacking.
        WriteOptions settings =
                hints.settings().withClustering(null, hints.settings().blooms()).withOrderColumns(false);
        List<SourceFile> sources = ArchiveReader.unpack(context.store(), batch, folder.resolve("inputs"));
        ConversionResult converted = SourceGroupConverter.of(
                context.converter(),
                groups.unordered(sources),
                new ConversionResult.Request(
                        settings,
                        batch.location().text(),
                        new SchemaSourceFinder(context.store(), rollup)
                                .saveTo(folder.resolve("model"))
                                .orElse(null),
                        rollup.schema() != null,
                        List.of(),
                        rolledUpBefore(sources)),
                folder);
        MergeResult result = converted.result();
        MergedInputs mergedInputs = new MergedInputs(contents.inputs(), result);
        return new RewriteOutput(
                mergedInputs.replaced(),
                files(result.outputs(), ClusteringTag.of(settings)),
                contents.encryption(),
                hints.with(List.of(), mergedInputs.leftAlone()),
                List.of(),
                converted.rejects(),
                converted.rejected(),
                converted.notes());
    }

    private List<RewriteOutput.File> files(List<MergeResult.Merged> outputs, ClusteringTag tag) {
        List<RewriteOutput.File> files = new ArrayList<>();
        for (MergeResult.Merged output : outputs) {
            String last = output.spans().get(output.spans().size() - 1).source();
            files.add(new RewriteOutput.File(
                    FileNames.merged(FileNames.ROLLUP + batch.id(), null, 1, batch.id(), files.size() + 1, tag),
                    output.file(),
                    groups.ofOutput(last),
                    output.spans()));
        }
        return files;
    }

    /**
     * A file that grew between a swap's last check and its delete is still here, and starts with lines that are in the
     * target already. This gives their length for each such source.
     */
    private Map<String, Long> rolledUpBefore(List<SourceFile> sources) throws IOException {
        Map<String, InputFile> survivors = survivors();
        Map<String, Long> lengths = new HashMap<>();
        for (SourceFile source : sources) {
            InputFile before = survivors.get(source.name());
            if (before != null && before.size() <= source.length() && startsWith(source, before)) {
                lengths.put(source.name(), before.size());
            }
        }
        return lengths;
    }

    /** The inputs that the last roll-up to take them in could not delete, or that half a restore put back. */
    private Map<String, InputFile> survivors() {
        JournalReader journals = context.journals();
        Set<String> undone = new HashSet<>();
        Set<String> halfUndone = new HashSet<>();
        Set<String> seen = new HashSet<>();
        Map<String, InputFile> survivors = new HashMap<>();
        for (Location journal : journals.of(batch.intent().journalFolder())) {
            Batch earlier = journals.requireCached(journal);
            BatchIntent intent = earlier.intent();
            if (earlier.phase() == BatchPhase.DONE && intent.restores() != null) {
                undone.add(intent.restores());
            } else if (intent.restores() != null && earlier.journal().reachedFolder()) {
                // An abandoned restore cannot take back a file that a writer has added to since.
                halfUndone.add(intent.restores());
            } else if (earlier.phase() == BatchPhase.DONE
                    && intent.source().equals(batch.intent().source())
                    && !undone.contains(earlier.id())) {
                Set<String> stayed = Set.copyOf(earlier.contents().overwritten());
                for (InputFile input : earlier.contents().inputs()) {
                    if (seen.add(input.name())
                            && (stayed.contains(input.name()) || halfUndone.contains(earlier.id()))) {
                        survivors.put(input.name(), input);
                    }
                }
            }
        }
        return survivors;
    }

    private static boolean startsWith(SourceFile source, InputFile before) throws IOException {
        try (InputStream all = Files.newInputStream(source.file())) {
            all.skipNBytes(source.offset());
            return Sha256.ofStart(all, before.size()).equals(before.sha256());
        }
    }
}
