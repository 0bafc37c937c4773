package dev.siltstone.batch;

import dev.siltstone.SiltstoneException;
import dev.siltstone.journal.BatchIntent;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what a job's next batch is. It only reads. */
public interface BatchPlanner {
    /** The plans in the order of the work. Each is made only when it is asked for. */
    Stream<BatchPlan> plans();

    /** Throws a {@link SiltstoneException} if the settings do not fit the plan's files. Nothing has been written yet. */
    default void checkSettings(BatchPlan plan) {}

    /** The intent of its next batch, if that needs no listing and {@link #checkSettings} has nothing to check. */
    default Optional<BatchIntent> knownIntent() {
        return Optional.empty();
    }
}
