package dev.siltstone.workflow;

import dev.siltstone.store.ObjectStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What can be seen of a run from outside, while it is under way.
 *
 * @param ended how many tasks of the latest wave have stored their outcome
 * @param takenBySubruns while they work, how many folders with work they have found
 */
public record RunProgress(
        RunPosition.Wave wave, int ended, @Nullable Long takenBySubruns) {
    /** Empty until the run has made its first wave. */
    public static Optional<RunProgress> of(ObjectStore store, WorkflowRun run) {
        return run.readLatestWave(store)
                .map(wave -> new RunProgress(
                        wave,
                        store.files(run.outcomes(wave.number())).size(),
                        wave.total().searched() > 0
                                ? null
                                : store.read(run.claims(), FolderCap.Claims.class)
                                        .map(claims -> claims.value().total())
                                        .orElse(null)));
    }
}
