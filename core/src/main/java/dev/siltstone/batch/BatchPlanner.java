package dev.siltstone.batch;

import dev.siltstone.SiltstoneException;
import dev.siltstone.journal.BatchIntent;
import dev.siltstone.store.StoredObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what a job's next batch is. It only reads. */
public interface BatchPlanner {
    /** The plans in the order of the work. Each is made only when it is asked for. */
    Stream<BatchPlan> plans();

    /** Throws a {@link SiltstoneException} if the settings do not fit the plan's files. Nothing has been written yet. */
    default void checkSettings(BatchPlan plan) {}

    /**
     * The plan for a listing of the job's whole folder, which makes no request. Empty unless it is the true plan: always
     * if it has no work, and otherwise if the folder has no journals.
     */
    default Optional<BatchPlan> planOf(List<StoredObject> files) {
        return Optional.empty();
    }

    /** The intent of its next batch, if that needs no listing and {@link #checkSettings} has nothing to check. */
    default Optional<BatchIntent> knownIntent() {
        return Optional.empty();
    }
}
