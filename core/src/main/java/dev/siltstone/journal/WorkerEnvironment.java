package dev.siltstone.journal;

import static java.util.Objects.requireNonNull;

import dev.siltstone.Fanout;
import dev.siltstone.lake.PartitionUpdater;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.random.RandomGenerator;

/**
 * Everything outside the process that a step uses. The simulation replaces each with a fake.
 *
 * @param state where journals, backups and staged files live
 * @param requests how many store calls may be in flight at once
 * @param scratch a local folder with room for a batch's files
 */
public record WorkerEnvironment(
        ObjectStore store,
        Location state,
        InstantSource clock,
        RandomGenerator random,
        Fanout requests,
        BatchOwners owners,
        Path scratch,
        PartitionUpdater partitions) {
    /** A worker with no catalog. */
    public WorkerEnvironment(
            ObjectStore store,
            Location state,
            InstantSource clock,
            RandomGenerator random,
            Fanout requests,
            BatchOwners owners,
            Path scratch) {
        this(store, state, clock, random, requests, owners, scratch, PartitionUpdater.NONE);
    }

    public WorkerEnvironment with(ObjectStore other) {
        return new WorkerEnvironment(other, state, clock, random, requests, owners, scratch, partitions);
    }

    public OwnerLiveness liveness() {
        return new OwnerLiveness(owners, clock.instant());
    }

    /** Does some work in a folder of its own, which is then deleted. */
    public <T> T withScratch(ScratchFolder.Work<T> work) {
        try (ScratchFolder folder = ScratchFolder.in(scratch, "batch")) {
            return work.in(folder.path());
        } catch (IOException e) {
            throw ScratchFolder.failure(scratch, e);
        } catch (UncheckedIOException e) {
            throw ScratchFolder.failure(scratch, requireNonNull(e.getCause()));
        }
    }
}
