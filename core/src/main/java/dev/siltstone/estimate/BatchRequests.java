package dev.siltstone.estimate;

import dev.siltstone.store.ObjectStore;
import java.util.stream.Stream;

/** The requests of the protocol, step by step, for a batch that nothing disturbs. A test compares them with a real run's. */
final class BatchRequests {
    /** Once in a run: four proofs that the store honours conditions, and a question whether ACLs must be read. */
    static final RequestCounts FIRST_BATCH = new RequestCounts(0, 1, 2, 0, 2);

    /** A proof that the lock can be deleted, and then the marker, the journal and the lock. */
    private static final RequestCounts CLAIM = new RequestCounts(0, 0, 3, 0, 1);

    /** Asks whether tags must be read, and writes the archive and the journal. */
    private static final RequestCounts BACK_UP = new RequestCounts(0, 1, 2, 0, 0);

    /** Reads the journal and the archive, and writes the journal. */
    private static final RequestCounts MERGE = new RequestCounts(0, 2, 1, 0, 0);

    /** Reads the journal, writes three phases, and deletes a probe and the staged files. */
    private static final RequestCounts SWAP = new RequestCounts(0, 1, 3, 0, 2);

    /** Deletes the lock and the marker, and looks for anything still staged. */
    private static final RequestCounts CLEAN_UP = new RequestCounts(1, 0, 0, 0, 2);

    private static final RequestCounts DROP_ARCHIVE = new RequestCounts(1, 0, 0, 0, 1);

    /** Stages the output, reads it back and copies it in. */
    private static final RequestCounts OUTPUT = new RequestCounts(0, 1, 1, 1, 0);

    /** Stages the fence, reads it back, copies it in and deletes it. */
    private static final RequestCounts FENCE = new RequestCounts(0, 1, 1, 1, 1);

    private BatchRequests() {}

    /** A look at a folder, at its journals, and at the last of them if it has any. */
    static RequestCounts planning(long objects, boolean hasPast) {
        return RequestCounts.listing(objects).plus(new RequestCounts(1, hasPast ? 1 : 0, 0, 0, 0));
    }

    /** Earlier outputs among the inputs: each one's journal, and in both plans a listing of loose files to stop at. */
    static RequestCounts remerging(long outputs) {
        return new RequestCounts(outputs == 0 ? 0 : 2, outputs, 0, 0, 0);
    }

    /**
     * From its claim to its clean-up.
     *
     * @param beforeLock whether the names sort before the lock's, so that each check's listing shows the lock too
     */
    static RequestCounts of(
            long objects, boolean hasPast, long inputs, long outputs, boolean beforeLock, boolean keepBackup) {
        long deletes = (inputs - 1) / ObjectStore.DELETE_LIMIT + 1;
        return Stream.of(
                        CLAIM,
                        planning(objects + 1, hasPast),
                        BACK_UP.plus(RequestCounts.gets(inputs)),
                        MERGE,
                        OUTPUT.times(outputs),
                        FENCE,
                        SWAP,
                        RequestCounts.listing(inputs).plus(RequestCounts.listing(inputs + outputs)),
                        RequestCounts.gets(beforeLock ? 0 : 2),
                        new RequestCounts(0, 0, 0, 0, deletes),
                        keepBackup ? CLEAN_UP : CLEAN_UP.plus(DROP_ARCHIVE))
                .reduce(RequestCounts.NONE, RequestCounts::plus);
    }
}
