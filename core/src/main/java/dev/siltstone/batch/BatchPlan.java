package dev.siltstone.batch;

import dev.siltstone.journal.BatchIntent;
import dev.siltstone.journal.InputFile;
import dev.siltstone.lake.ChecksumFiles;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.plan.MergePlan;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a listing shows that batches of one intent could do.
 *
 * @param files the source files that were listed
 * @param locks the locks and fences in the intent's folders
 * @param journals those of the intent's journal folder, newest first, if the plan needed them
 * @param staleCopies copies that must be deleted before anything else is done
 * @param startAfter the name up to which the job has nothing left to do, so that its next listing can begin there
 * @param exactOutputs the outputs, if they are known before the rewrite because nothing is merged
 */
public record BatchPlan(
        BatchIntent intent,
        List<StoredObject> files,
        List<Location> locks,
        List<Location> journals,
        MergePlan plan,
        BatchLimits limits,
        List<InputFile> staleCopies,
        @Nullable String startAfter,
        @Nullable List<ExactOutput> exactOutputs) {
    /** A file that will be written with rows of an input. Its time is when those rows came into the lake. */
    public record ExactOutput(StoredObject input, String name, long size, Instant modified) {}

    public BatchPlan(
            BatchIntent intent,
            List<StoredObject> files,
            List<Location> locks,
            List<Location> journals,
            MergePlan plan,
            BatchLimits limits) {
        this(intent, files, locks, journals, plan, limits, List.of(), null, null);
    }

    public boolean hasWork() {
        return !locks.isEmpty() || hasFiles();
    }

    boolean hasFiles() {
        return !plan.groups().isEmpty() || !staleCopies.isEmpty();
    }

    boolean showsFence() {
        return locks.stream().anyMatch(lock -> FileNames.isFence(lock.name()));
    }

    int filesBesideLock() {
        return (int) files.stream()
                .filter(file -> !file.name().equals(FileNames.LOCK))
                .count();
    }

    /** The checksum files of a group. They sort first in their folder, so a listing from its start shows if there are any. */
    List<StoredObject> checksumFilesOf(MergePlan.FileGroup group, ObjectStore store) {
        if (intent.keepsInputs()) {
            return List.of();
        }
        Set<String> names = group.files().stream()
                .map(file -> FileNames.checksumFileOf(file.name()))
                .collect(Collectors.toSet());
        return listsDotFiles() && files.stream().noneMatch(file -> file.name().startsWith("."))
                ? List.of()
                : ChecksumFiles.find(store, intent.source(), names);
    }

    /** Only a merge in place lists every name, and then from {@link #startAfter} on. A slash sorts right after a dot. */
    private boolean listsDotFiles() {
        return !intent.mayMoveRowsBack()
                && startAfter == null
                && Location.NAME_ORDER.compare(files.get(files.size() - 1).name(), "/") > 0;
    }

    /** Whether the inputs' rows have an order that the outputs must keep, so that no input may be passed over. */
    boolean isOrdered() {
        return exactOutputs == null && !intent.isLanding(intent.source());
    }
}
