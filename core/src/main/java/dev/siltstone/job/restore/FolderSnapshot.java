package dev.siltstone.job.restore;

import dev.siltstone.journal.Batch;
import dev.siltstone.journal.InputFile;
import dev.siltstone.journal.OutputFile;
import dev.siltstone.lake.FileNames;
import dev.siltstone.store.Location;
import dev.siltstone.store.StoredObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder's files as they were at some time, each with the place where its bytes are now. */
final class FolderSnapshot {
    /**
     * One file.
     *
     * @param since when it came into the folder
     * @param live the object that it still is, or else absent
     * @param archivedBy the batch whose backup holds it, or else absent
     */
    record File(
            String name,
            Instant since,
            @Nullable StoredObject live,
            @Nullable Batch archivedBy) {}

    private final Map<String, File> files = new TreeMap<>(Location.NAME_ORDER);
    private final @Nullable Instant time;

    private FolderSnapshot(@Nullable Instant time) {
        this.time = time;
    }

    /** The files at a time or, with none, as DMS wrote them. It undoes the later batches in memory only. */
    static List<File> of(FolderHistory history, @Nullable Instant time) {
        FolderSnapshot folder = new FolderSnapshot(time);
        history.files().stream()
                .filter(file -> !FileNames.isLockOrFence(file.name()))
                .forEach(file -> folder.files.put(file.name(), new File(file.name(), file.modified(), file, null)));

        List<Batch> later = history.doneAfter(time);
        Set<String> numbers = later.stream().map(Batch::id).collect(Collectors.toSet());
        Set<String> restored = history.restored();
        for (Batch batch : later) {
            // A batch and its restore cancel out, and so need neither backup.
            if (restored.contains(batch.id())) {
                batch.contents()
                        .inputs()
                        .forEach(input ->
                                folder.redate(key(batch, batch.intent().source(), input.name()), input.modified()));
            } else if (!numbers.contains(batch.intent().restores())) {
                folder.undo(batch);
            }
        }
        // The store's clock may differ from the journal's, which is the one that the time was chosen by.
        for (Batch batch : history.doneAfter(null)) {
            if (!numbers.contains(batch.id())) {
                batch.contents().outputs().forEach(output -> folder.redate(output.name(), Instant.MIN));
            }
        }
        return folder.files.values().stream().filter(folder::existed).toList();
    }

    private void undo(Batch batch) {
        for (OutputFile output : batch.contents().outputs()) {
            files.remove(key(batch, batch.intent().destination(), output.name()));
            files.remove(FileNames.checksumFileOf(output.name()));
        }
        for (InputFile input : batch.contents().inputs()) {
            File rewritten = files.get(key(batch, batch.intent().source(), input.name()));
            if (rewritten == null || !existed(rewritten)) {
                Stream.concat(Stream.of(input), Stream.ofNullable(input.checksumFile()))
                        .forEach(file -> files.put(
                                key(batch, batch.intent().source(), file.name()),
                                new File(file.name(), input.modified(), null, batch)));
            }
        }
    }

    /** The hours of a landing can share a day's folder in the target, and have files of the same name. */
    private static String key(Batch batch, Location folder, String name) {
        return batch.intent().isLanding(folder) ? folder.resolve(name).text() : name;
    }

    private void redate(String name, Instant since) {
        for (String each : List.of(name, FileNames.checksumFileOf(name))) {
            files.computeIfPresent(each, (same, file) -> new File(file.name(), since, file.live(), file.archivedBy()));
        }
    }

    private boolean existed(File file) {
        return time == null || !file.since().isAfter(time);
    }
}
