package dev.siltstone.job.rollup;

import dev.siltstone.batch.BatchPlan;
import dev.siltstone.batch.BatchPlanner;
import dev.siltstone.batch.PlanContext;
import dev.siltstone.job.compact.CompactPlanner;
import dev.siltstone.job.merge.ColumnSettingsCheck;
import dev.siltstone.journal.BatchIntent;
import dev.siltstone.journal.BatchPhase;
import dev.siltstone.lake.ClusteringTag;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.FileGroupPlanner;
import dev.siltstone.plan.MergeHints;
import dev.siltstone.plan.MergePlan;
import dev.siltstone.report.Folder;
import dev.siltstone.report.NoteReason;
import dev.siltstone.store.FileCursor;
import dev.siltstone.store.Location;
import dev.siltstone.store.StoredObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans a landing's day: the lines that wait, and then the files that late lines have left side by side in the target. */
public final class RollupPlanner implements BatchPlanner {
    private static final String KIND = "rollup";

    private final PlanContext context;
    private final RollupTarget target;
    private final Location source;
    private final Location destination;

    public RollupPlanner(PlanContext context, RollupTarget target) {
        this.context = context;
        this.target = target;
        this.source = context.spec().folder().location();
        this.destination = target.destination();
    }

    @Override
    public Stream<BatchPlan> plans() {
        BatchPlan lines = context.planNextBatch(
                new FileCursor(context.store(), source, null),
                file -> true,
                (files, complete) -> Optional.of(planLines(files, complete)));
        boolean restored = lines.plan().notes().stream().anyMatch(note -> note.reason() == NoteReason.RESTORED);
        return Stream.concat(
                Stream.of(lines),
                Stream.of(lines)
                        .filter(plan -> !restored && target.mergesOutputs())
                        .map(this::planOutputs));
    }

    @Override
    public void checkSettings(BatchPlan plan) {
        if (plan.intent().source().equals(destination)) {
            ColumnSettingsCheck.require(
                    context, plan, target.table(), "The day is rolled up, but not clustered as the settings ask.");
        }
    }

    private BatchPlan planLines(List<StoredObject> files, boolean complete) {
        PlanContext.Journals journals = context.journalsOf(destination);
        // A merge in the target, or another hour's batch, knows nothing of these files, so its hints are passed over.
        MergeHints hints = context.hintsOf(journals.all().stream()
                .map(journal -> context.reader().orElseThrow().requireCached(journal))
                .filter(batch -> batch.phase() == BatchPhase.DONE
                        && batch.intent().kind().equals(KIND)
                        && batch.intent().source().equals(source))
                .findFirst());
        // An hour may have been restored before merge-hours was turned on or off.
        MergePlan plan = context.ifRestored(journals.lastDone().isPresent() ? journals : journalsElsewhere())
                .orElseGet(() -> LandingFilePlanner.of(
                        files,
                        context.store().files(source.resolve(FileNames.PENDING)),
                        context.ageLimit(),
                        hints,
                        context.config().output(),
                        context.now()));
        return new BatchPlan(
                BatchIntent.replacing(
                        KIND,
                        context.spec().folder(),
                        destination,
                        context.config().backup()),
                files,
                Stream.concat(
                                context.locksIn(source, files, complete).stream(),
                                context.locksIn(destination, List.of(), false).stream())
                        .toList(),
                journals.all(),
                plan.withHintsAfter(files, complete, hints),
                context.limits());
    }

    private PlanContext.Journals journalsElsewhere() {
        List<Location> own = target.journalFolders().stream()
                .filter(folder -> !folder.equals(destination))
                .flatMap(folder -> context.journalsOf(folder).all().stream())
                .filter(journal -> context.reader()
                        .orElseThrow()
                        .requireCached(journal)
                        .intent()
                        .folders()
                        .contains(source))
                .toList();
        return new PlanContext.Journals(own, context.reader().flatMap(reader -> reader.lastDone(own)));
    }

    /** Other writers' files in the target are left out. */
    private BatchPlan planOutputs(BatchPlan lines) {
        List<StoredObject> listed = context.store().files(destination.resolve(FileNames.ROLLUP));
        List<StoredObject> files =
                listed.stream().filter(file -> FileNames.isMerged(file.name())).toList();
        MergeHints hints = context.hintsOf(context.reader().flatMap(reader -> reader.lastDone(lines.journals())));
        MergePlan plan = FileGroupPlanner.plan(files, context.config(), hints, context.ageLimit(), Set.of());
        // The lines that wait will give an output a neighbour, and the guards must see that merge coming.
        int coming = target.hoursBefore() + (lines.plan().groups().isEmpty() ? 0 : 1);
        // The workflow also starts only the jobs whose preview has work, and one hour's file may be waiting to be
        // sorted.
        boolean getsNeighbour = context.wholeJob()
                && (target.hoursBefore() == 0
                        ? files.size() == 1 && coming > 0
                        : plan.groups().isEmpty()
                                && (files.size() + coming > 1
                                        || context.config().output().clustering() != null));
        List<StoredObject> merged = files.isEmpty() ? List.of(comingOutput()) : files;
        return new BatchPlan(
                BatchIntent.replacing(
                        CompactPlanner.KIND,
                        new Folder(context.spec().folder().table(), destination),
                        destination,
                        context.config().backup()),
                files,
                context.locksIn(destination, listed, true),
                lines.journals(),
                getsNeighbour
                        ? MergePlan.of(List.of(new MergePlan.FileGroup(merged, null)), plan.notes(), hints)
                        : plan,
                context.limits());
    }

    /** Stands for a file that an hour's job has yet to write. Its size is unknown, and must not swell a preview's bytes. */
    private StoredObject comingOutput() {
        String name = FileNames.merged(FileNames.ROLLUP + "0", null, 1, "0", 1, ClusteringTag.NONE);
        return new StoredObject(destination.resolve(name), 1, "", context.now(), false);
    }
}
