package dev.siltstone.workflow;

import dev.siltstone.commit.BulkDelete;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Deletes the files of old auto-compaction passes. A lifecycle rule would not do, since the state location may be in a
 * bucket that the stack does not own.
 */
final class PassExpiry {
    /** Counted from a pass's last write. Step Functions can redrive an execution for 14 days after it has ended. */
    static final Duration KEPT = Duration.ofDays(30);

    /** A backlog is spread over the following runs. */
    private static final int MOST_PASSES = 200;

    private PassExpiry() {}

    static void deleteOld(WorkerEnvironment environment, WorkflowRun self) {
        ObjectStore store = environment.store();
        Instant cutoff = environment.clock().instant().minus(KEPT);
        List<Location> begunBefore =
                store
                        .page(environment.state().resolve(WorkflowRun.PASSES), Listing.Depth.CHILDREN, null)
                        .folders()
                        .stream()
                        .filter(folder -> WorkflowRun.startOf(folder)
                                .filter(cutoff::isAfter)
                                .isPresent())
                        .filter(folder -> !folder.contains(self.report()))
                        .limit(MOST_PASSES)
                        .toList();
        BulkDelete.of(
                environment,
                environment
                        .requests()
                        .map(
                                begunBefore,
                                folder -> store.list(folder, Listing.Depth.ALL).objects())
                        .stream()
                        .filter(files ->
                                files.stream().allMatch(file -> file.modified().isBefore(cutoff)))
                        .flatMap(List::stream)
                        .map(StoredObject::version)
                        .toList());
    }
}
