package dev.siltstone.journal;

import dev.siltstone.format.SourceRowSpan;
import dev.siltstone.lake.FileNames;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectVersion;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A journal as it was last read: where it lies, and the version that the next write must replace. */
public record Batch(StatePaths state, Journal journal, String etag) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** How the numbers start of the batches that are opened at this time. */
    public static String numberAt(Instant time) {
        return TIME.format(time);
    }

    public Location location() {
        return state.journal(intent().journalFolder(), id());
    }

    public Location archive() {
        return state.archive(intent().journalFolder(), id());
    }

    /** Where a roll-up sets aside the lines that it cannot use. */
    public Location rejects() {
        return state.rejects(intent().journalFolder(), id());
    }

    /** Where readers find the folder's rows during a catalog swap. */
    public Location sideCopy() {
        return state.sideCopy(intent().journalFolder(), id());
    }

    public String id() {
        return journal.batch();
    }

    public BatchPhase phase() {
        return journal.phase();
    }

    public BatchIntent intent() {
        return journal.intent();
    }

    public BatchFiles contents() {
        return journal.contents();
    }

    /**
     * What the batch adds to a job's totals.
     *
     * @param previous the job's batch before. An output of that one which this one takes in was never the job's result.
     */
    public Totals totals(@Nullable Location previous) {
        return totals(previous, name -> false);
    }

    /** The same for a job that also takes in the outputs of the run's earlier jobs, which the predicate knows by name. */
    public Totals totals(@Nullable Location previous, Predicate<String> isFromEarlierJob) {
        List<InputFile> inputs = contents().inputs();
        List<OutputFile> outputs = contents().outputs();
        Predicate<String> isIntermediate = isFromEarlierJob.or(
                name -> previous != null && FileNames.isOutputOf(JournalReader.batchOf(previous), name));
        List<InputFile> intermediate = inputs.stream()
                .filter(input -> isIntermediate.test(input.name()))
                .toList();
        long intermediateBytes =
                intermediate.stream().mapToLong(InputFile::size).sum();
        return new Totals(
                inputs.stream().map(InputFile::name).allMatch(isFromEarlierJob)
                                || (previous != null
                                        && previous.parent().equals(location().parent()))
                        ? 0
                        : 1,
                inputs.isEmpty() ? 0 : 1,
                inputs.size() - intermediate.size(),
                inputs.stream().mapToLong(InputFile::size).sum() - intermediateBytes,
                outputs.size() - intermediate.size(),
                outputs.stream().mapToLong(OutputFile::size).sum() - intermediateBytes,
                outputs.stream()
                        .flatMap(output -> output.spans().stream())
                        .filter(span -> !isIntermediate.test(span.source()))
                        .mapToLong(SourceRowSpan::rows)
                        .sum());
    }

    /** Whether its archive is a backup, and not just a working copy. */
    public boolean keepsArchive() {
        return phase() == BatchPhase.DONE
                && intent().keepBackup()
                && !contents().inputs().isEmpty();
    }

    /** Whether an output's name is this batch's alone, unlike that of a restored or copied original. */
    public boolean hasUniqueName(OutputFile output) {
        return FileNames.isOutputOf(id(), output.name());
    }

    /** Whether a copy that the store began before the batch was abandoned may put a merged file or a fence in the folder after it. */
    public boolean mayHaveLateCopies() {
        return phase() == BatchPhase.ABANDONED
                && journal.reachedFolder()
                && (!contents().fences().isEmpty()
                        || contents().outputs().stream().anyMatch(this::hasUniqueName));
    }

    /** What goes once the outputs are in: the inputs or, for a copy, the earlier copies. */
    public List<InputFile> replacedFiles() {
        return intent().keepsInputs() ? contents().staleCopies() : contents().inputs();
    }

    public List<ObjectVersion> replaced() {
        return versionsOf(replacedFiles());
    }

    public List<ObjectVersion> replacedChecksumFiles() {
        return versionsOf(InputFile.checksumFilesOf(replacedFiles()));
    }

    private List<ObjectVersion> versionsOf(List<InputFile> files) {
        return files.stream()
                .map(file -> new ObjectVersion(intent().deletesFrom().resolve(file.name()), file.etag()))
                .toList();
    }

    /** Its lock in one of its folders, as it was created. Empty if the journal does not say. */
    public Optional<ObjectVersion> lockIn(Location folder) {
        int index = intent().folders().indexOf(folder);
        return Optional.ofNullable(contents().claim())
                .filter(claim -> index >= 0 && index < claim.locks().size())
                .map(claim -> new ObjectVersion(
                        FolderLock.locationIn(folder), claim.locks().get(index)));
    }

    public ObjectVersion staged(OutputFile output) {
        return new ObjectVersion(
                state.staging().resolve(output.staged().name()), output.staged().etag());
    }
}
