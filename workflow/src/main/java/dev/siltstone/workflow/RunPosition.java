package dev.siltstone.workflow;

import dev.siltstone.store.ObjectStore;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has come. This is all that the states outside the Map pass on.
 *
 * @param wave the latest wave
 * @param next where the following wave begins; absent after the last
 * @param subruns in a run whose subruns are due, how to start them
 * @param vacuum how far the vacuum has come, in a run that has begun one
 * @param failure what the workflow caught when a Map failed as a whole, or the retries of the vacuum or of a subrun's step ran out
 */
public record RunPosition(
        WorkflowRun run,
        Wave wave,
        @Nullable Cursor next,
        Pace pace,
        Subruns.@Nullable Launch subruns,
        DailyVacuum.@Nullable Progress vacuum,
        @Nullable StepFailure failure) {
    /**
     * Folders that are worked on together.
     *
     * @param size how many tasks it has
     * @param key the JSON array of its groups of tasks, in the state location's bucket
     * @param total this wave and all before it
     * @param stop in a last wave that is not the end of the work, why
     * @param until in a wave of parked folders that has yet to run, when it may
     */
    public record Wave(
            int number,
            int size,
            String key,
            Count total,
            RunSummary.@Nullable Stop stop,
            @Nullable Instant until) {

        /** Without its tasks, so that no Map runs them again. */
        Wave emptied() {
            return new Wave(number, 0, key, total, stop, null);
        }

        Wave withoutWait() {
            return new Wave(number, size, key, total, stop, null);
        }
    }

    /**
     * How much a run has seen.
     *
     * @param tables how many it selected
     * @param searched in how many of those it has found the folders
     * @param listed how many folders it has planned
     * @param taken how many of those needed work
     */
    public record Count(int tables, int searched, long listed, long taken) {}

    /**
     * What is left for later waves.
     *
     * @param table the first table that was not searched, as an index into the run's tables
     * @param waiting how many jobs the wave left in its file
     */
    public record Cursor(int table, int waiting) {}

    static RunPosition at(WorkflowRun run, Wave wave, @Nullable Cursor next, Pace pace) {
        return new RunPosition(run, wave, next, pace, null, null, null);
    }

    RunPosition vacuumed(DailyVacuum.Progress progress) {
        return new RunPosition(run, wave, null, pace, null, progress, null);
    }

    /** The jobs that the latest wave left for later ones. */
    List<PendingJob> waiting(ObjectStore store) {
        return next == null || next.waiting() == 0
                ? List.of()
                : List.of(WorkflowRun.read(store, run.waiting(wave.number()), PendingJob[].class));
    }
}
