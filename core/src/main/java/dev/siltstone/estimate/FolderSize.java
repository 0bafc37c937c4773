package dev.siltstone.estimate;

import dev.siltstone.batch.BatchJob;
import dev.siltstone.batch.FolderPlan;
import dev.siltstone.plan.BatchLimits;

/** How much work a folder is for the workflow: how long it takes, and how many like it can share a child execution. */
public record FolderSize(long files, long bytes) {
    /** For work that no listing shows. It shares with nothing. */
    public static final FolderSize UNKNOWN = new FolderSize(BatchLimits.DEFAULT.files(), 0);

    /** How many small folders one function works on at a time. */
    public static final int SMALL_AT_ONCE = 4;

    /** Folders that share an invocation stay well within one batch's limits, and so within Lambda's. */
    public static final int SHARED_FILES = BatchLimits.DEFAULT.files() / 2;

    private static final long SHARED_BYTES = 256L << 20;
    private static final int SHARED_FOLDERS = 16;

    private static final int SMALL_FILES = 200;
    private static final long SMALL_BYTES = 16L << 20;

    /** Fitted to the benchmark's two days, with the fixed part taken as a second of requests that wait for each other. */
    private static final double SECONDS_A_FOLDER = 1;

    private static final double SECONDS_A_FILE = 0.0017;
    private static final double SECONDS_A_BYTE = 0.01 / 1e6;

    /** A catalog swap also copies the files that stay. A job that locks a tree reads more than its folder. */
    public static FolderSize of(BatchJob job, FolderPlan plan) {
        FolderSize listed = new FolderSize(
                Math.max(plan.files(), plan.mergeFiles()), job.usesCatalogSwap() ? plan.bytes() : plan.mergeBytes());
        return plan.locked() || job.lockScope().coversSubfolders()
                ? new FolderSize(Math.max(listed.files, UNKNOWN.files), listed.bytes)
                : listed;
    }

    /** Whether its time goes on round trips, so that several can be worked on at once. */
    public boolean isSmall() {
        return files <= SMALL_FILES && bytes <= SMALL_BYTES;
    }

    /** The part of a child execution that it fills, up to 1. */
    public double share() {
        double byWork = Math.max(files / (double) SHARED_FILES, bytes / (double) SHARED_BYTES);
        return Math.min(1, Math.max(1.0 / SHARED_FOLDERS, byWork));
    }

    /** How much of its child execution's time it takes. */
    public double seconds() {
        return (SECONDS_A_FOLDER + files * SECONDS_A_FILE + bytes * SECONDS_A_BYTE) / (isSmall() ? SMALL_AT_ONCE : 1);
    }
}
