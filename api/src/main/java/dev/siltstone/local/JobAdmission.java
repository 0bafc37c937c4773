package dev.siltstone.local;

import dev.siltstone.batch.FolderPlan;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.job.Job;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObservedStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Shares this process's memory, disk and descriptors among its jobs. A large folder takes a whole processor's share, and a
 * small one, whose time goes on round trips, a part of it. A job's size is that of its preview or its first listing, so
 * finding it costs no request, and a job that must wait holds no lock and one page of names.
 */
final class JobAdmission {
    /** A unit is one file in flight, or this many bytes. */
    private static final long BYTES_A_UNIT = 256 << 10;

    private static final int LARGE = 64;
    private static final int SMALLEST = 4;

    private final Semaphore units;
    private final StopRequest stopRequest;

    JobAdmission(int largeJobs, StopRequest stopRequest) {
        this.units = new Semaphore(largeJobs * LARGE, true);
        this.stopRequest = stopRequest;
    }

    /** Runs a job on a store that holds it up until there is room for it. */
    JobProgress run(Job job, JobProgress progress, ObjectStore store, Function<ObjectStore, JobProgress> work) {
        Share share = new Share();
        try {
            // No listing of its own folder shows the size of a backup, of a tree or of a batch that has begun.
            boolean unknown = job.undoesBatches()
                    || job.lockScope().coversSubfolders()
                    || progress.next() == JobProgress.Step.SWAP;
            FolderPlan preview = job.preview();
            if (unknown) {
                share.take(LARGE);
            } else if (preview != null) {
                share.take(unitsOf(preview.files(), preview.hasWork() ? preview.bytes() : 0));
            }
            Location folder = job.folder().location();
            return work.apply(new ObservedStore(store, (prefix, page) -> {
                if (folder.contains(prefix) && share.take(unitsOf(page)) && stopRequest.isRequested()) {
                    // The runner then sees the request itself, and ends the job before it has claimed anything.
                    throw new StoreException(
                            StoreException.Kind.OUTCOME_UNKNOWN,
                            "Did not begin " + folder,
                            "the run was stopped",
                            "Run again",
                            null);
                }
            }));
        } finally {
            share.release();
        }
    }

    private static int unitsOf(Listing page) {
        long bytes = page.objects().stream().mapToLong(StoredObject::size).sum();
        return page.next() != null ? LARGE : unitsOf(page.objects().size(), bytes);
    }

    private static int unitsOf(long files, long bytes) {
        return (int) Math.max(SMALLEST, Math.min(LARGE, Math.max(files, bytes / BYTES_A_UNIT)));
    }

    private final class Share {
        private int held;

        /** False if it was taken before. */
        synchronized boolean take(int count) {
            if (held > 0) {
                return false;
            }
            units.acquireUninterruptibly(count);
            held = count;
            return true;
        }

        synchronized void release() {
            units.release(held);
        }
    }
}
