package dev.siltstone.job.rollup;

import static java.util.Objects.requireNonNull;

import dev.siltstone.backup.ArchiveReader;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.RewriteContext;
import dev.siltstone.commit.RewriteOutput;
import dev.siltstone.config.TableConfig;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.job.merge.MergeRewriter;
import dev.siltstone.job.merge.MergedInputs;
import dev.siltstone.job.merge.ProtectionGroups;
import dev.siltstone.journal.Batch;
import dev.siltstone.journal.BatchFiles;
import dev.siltstone.lake.ClusteringTag;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.MergeHints;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
        List<SourceFile> sources = ArchiveReader.unpack(context.store(), batch, folder.resolve("inputs"));
        ConversionResult.Request request = rollup.request(
                hints.settings(),
                batch.location().text(),
                new SchemaSourceFinder(context.store(), context.journals(), rollup)
                        .saveTo(folder.resolve("model"))
                        .orElse(null),
                new RolledUpPrefixes(context.journals(), batch.intent().source(), rollup).lengthsIn(sources));
        ConversionResult converted =
                SourceGroupConverter.of(context.converter(), groups.unordered(sources), request, folder);
        MergeResult result = converted.result();
        MergedInputs mergedInputs = new MergedInputs(contents.inputs(), result);
        return new RewriteOutput(
                mergedInputs.replaced(),
                files(result.outputs(), ClusteringTag.of(request.output())),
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
}
