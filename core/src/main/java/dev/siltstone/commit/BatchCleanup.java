package dev.siltstone.commit;

import dev.siltstone.journal.Batch;
import dev.siltstone.journal.BatchFiles;
import dev.siltstone.journal.BatchPhase;
import dev.siltstone.journal.FolderLock;
import dev.siltstone.journal.JournalWriter;
import dev.siltstone.journal.LandingNameEraser;
import dev.siltstone.report.Note;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.StoredObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Closes a batch that has ended: its working files, its locks and last its marker. It deletes no data file. */
public final class BatchCleanup {
    private final JournalWriter writer;
    private final ObjectStore store;

    public BatchCleanup(JournalWriter writer) {
        this.writer = writer;
        this.store = writer.environment().store();
    }

    Batch ifFinal(Batch batch) {
        if (!batch.journal().isClosed()) {
            return batch;
        }
        List<Runnable> deletes = new ArrayList<>();
        batch.intent().folders().forEach(folder -> deletes.add(() -> deleteLock(batch, folder)));
        // An attempt that died may have staged files which no journal names.
        deletes.add(() -> deleteStartingWith(batch.state().staging().resolve(batch.id())));
        if (!batch.keepsArchive()) {
            deletes.add(() -> deleteStartingWith(batch.archive()));
        }
        if (batch.phase() == BatchPhase.ABANDONED
                && batch.intent().isLanding(batch.intent().source())) {
            deletes.add(() -> deleteStartingWith(batch.rejects()));
        }
        writer.environment().requests().forEach(deletes, Runnable::run);
        if (batch.phase() == BatchPhase.DONE && !batch.keepsArchive() && LandingNameEraser.appliesTo(batch)) {
            // No vacuum will come across this batch.
            LandingNameEraser.erase(store, batch.state(), batch.intent().journalFolder());
        }
        if (!batch.mayHaveLateCopies()) {
            deleteMarker(batch);
        }
        return batch;
    }

    /** Gives up a batch that has not reached its folder or the catalog, unless another run is at work on it. */
    public Batch release(Batch batch) {
        if (batch.journal().needsSwapStep()
                || (!batch.phase().isFinal() && writer.environment().liveness().hasLiveRival(batch.journal()))) {
            return batch;
        }
        Batch abandoned = writer.abandon(batch, "its run stopped before the swap");
        return abandoned.journal().needsSwapStep() ? abandoned : ifFinal(abandoned);
    }

    /** After this, no run looks for the batch. */
    void deleteMarker(Batch batch) {
        Location marker = batch.state().unfinished().resolve(batch.id());
        Optional<ObjectVersion> created = Optional.ofNullable(batch.contents().claim())
                .map(BatchFiles.Claim::marker)
                .map(etag -> new ObjectVersion(marker, etag));
        if (batch.journal().isClosed() && !deleteIfKnown(created)) {
            deleteStartingWith(marker);
        }
    }

    private void deleteLock(Batch batch, Location folder) {
        if (!deleteIfKnown(batch.lockIn(folder))) {
            FolderLock.heldBy(store, folder, batch).ifPresent(lock -> store.delete(lock.version()));
        }
    }

    /** False if the version is not known, or the object has another, as in a lake that was copied back. */
    private boolean deleteIfKnown(Optional<ObjectVersion> created) {
        return created.isPresent() && store.delete(created.get());
    }

    /** Gives up a batch that has not reached its folder, as far as the store allows. The next run does the rest. */
    void afterFailure(Location journal, RuntimeException failure) {
        try {
            Batch batch = writer.journals().require(journal);
            if (!batch.journal().reachedFolder()) {
                ifFinal(writer.abandon(batch, Note.failed(journal, failure).message()));
            }
        } catch (RuntimeException another) {
            failure.addSuppressed(another);
        }
    }

    private void deleteStartingWith(Location prefix) {
        BulkDelete.of(
                writer.environment(),
                store.files(prefix).stream().map(StoredObject::version).toList());
    }
}
