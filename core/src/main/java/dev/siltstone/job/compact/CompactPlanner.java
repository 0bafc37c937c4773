package dev.siltstone.job.compact;

import dev.siltstone.batch.BatchPlan;
import dev.siltstone.batch.BatchPlanner;
import dev.siltstone.batch.PlanContext;
import dev.siltstone.config.TableConfig;
import dev.siltstone.job.merge.ColumnSettingsCheck;
import dev.siltstone.job.merge.ReusedNames;
import dev.siltstone.journal.BatchIntent;
import dev.siltstone.journal.PartitionRedirect;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.FileGroupPlanner;
import dev.siltstone.plan.MergeHints;
import dev.siltstone.plan.MergePlan;
import dev.siltstone.plan.RewritePolicy;
import dev.siltstone.store.FileCursor;
import dev.siltstone.store.Location;
import dev.siltstone.store.StoredObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans to merge a folder's files where they are. */
public final class CompactPlanner implements BatchPlanner {
    public static final String KIND = "compact";

    private final PlanContext context;
    private final @Nullable PartitionRedirect redirect;
    private final Location folder;

    public CompactPlanner(PlanContext context, @Nullable PartitionRedirect redirect) {
        this.context = context;
        this.redirect = redirect;
        this.folder = context.spec().folder().location();
    }

    @Override
    public Stream<BatchPlan> plans() {
        return Stream.of(
                context.planNextBatch(new FileCursor(context.store(), folder, null), file -> true, this::plan));
    }

    @Override
    public void checkSettings(BatchPlan plan) {
        ColumnSettingsCheck.require(context, plan, context.spec().table(), "Nothing was written.");
    }

    @Override
    public Optional<BatchPlan> planOf(List<StoredObject> files) {
        if (files.stream().anyMatch(file -> FileNames.isLockOrFence(file.name()))) {
            return Optional.empty();
        }
        List<StoredObject> data =
                files.stream().filter(FileGroupPlanner::isDataFile).toList();
        long merged =
                data.stream().filter(file -> FileNames.isMerged(file.name())).count();
        if (merged == 0) {
            // Only a journal can say why several files were left as they are.
            return plan(files, true)
                    .filter(plan -> plan.hasWork() ? knownIntent().isPresent() : data.size() <= 1);
        }
        MergeHints none = context.hintsOf(Optional.empty());
        boolean finished = merged == data.size()
                && FileGroupPlanner.plan(files, context.config(), none, context.ageLimit(), Set.of())
                        .groups()
                        .isEmpty();
        return finished ? plan(files, true) : Optional.empty();
    }

    @Override
    public Optional<BatchIntent> knownIntent() {
        return ColumnSettingsCheck.isNeeded(context.config().output()) ? Optional.empty() : Optional.of(intent());
    }

    private BatchIntent intent() {
        return BatchIntent.replacing(
                        KIND, context.spec().folder(), folder, context.config().backup())
                .withRedirect(redirect);
    }

    private Optional<BatchPlan> plan(List<StoredObject> files, boolean complete) {
        PlanContext.Journals journals = complete && isOneOutput(files, context.config())
                ? PlanContext.Journals.NONE
                : context.journalsOf(folder);
        MergeHints hints = context.hintsOf(journals.lastDone());
        if (!complete && mayRepeatLaterFiles(files, journals, hints)) {
            return Optional.empty();
        }
        TableConfig config = context.config();
        MergePlan plan = context.ifRestored(journals)
                .orElseGet(() -> LooseFileGaps.cut(
                        context,
                        AutoCompactionTiers.narrow(
                                FileGroupPlanner.plan(
                                        files,
                                        config,
                                        hints,
                                        context.ageLimit(),
                                        ReusedNames.among(context, files, files, hints)),
                                config,
                                context.now())));
        return Optional.of(new BatchPlan(
                intent(),
                files,
                context.locksIn(folder, files, complete),
                journals.all(),
                plan.withHintsAfter(files, complete, hints),
                context.limits()));
    }

    /** A merged folder starts with a merged file. If it does not, originals may have been copied back before those. */
    private static boolean mayRepeatLaterFiles(
            List<StoredObject> start, PlanContext.Journals journals, MergeHints hints) {
        return journals.lastDone().isPresent()
                && !journals.endInRestore()
                && (!hints.reusedNames().isEmpty()
                        || start.stream().noneMatch(file -> FileNames.isMerged(file.name())));
    }

    /** The usual finished folder, which costs one listing and nothing more. */
    static boolean isOneOutput(List<StoredObject> files, TableConfig config) {
        List<String> names = files.stream()
                .filter(FileGroupPlanner::isDataFile)
                .limit(2)
                .map(StoredObject::name)
                .toList();
        return names.isEmpty()
                || (names.size() == 1
                        && FileNames.isMerged(names.get(0))
                        && !new RewritePolicy(config).isStale(names.get(0)));
    }
}
