package dev.siltstone.workflow;

import dev.siltstone.estimate.FolderSize;

/**
 * The work in some folders, and how fast S3 allows it to be done.
 *
 * @param seconds of child executions, in all
 * @param longest the seconds of the largest folder
 * @param tableWrites the most writes and deletes that one table gets. It gets as many reads, of which S3 allows more.
 */
public record WorkAmount(long folders, double seconds, double longest, long tableWrites) {
    public static final WorkAmount NONE = new WorkAmount(0, 0, 0, 0);

    /** S3 takes 3,500 under one prefix. The rest is left to the table's writer, and to folders that are quicker than expected. */
    private static final double WRITES_A_SECOND = 2500;

    /** The lock, the fence, the output and the probes. Each key of a batch delete counts too. */
    private static final int LAKE_WRITES_A_FOLDER = 8;

    /** Under {@code journals/}, which gets more than any other prefix of the state location. */
    private static final int STATE_WRITES_A_FOLDER = 7;

    public static WorkAmount of(FolderSize folder) {
        return new WorkAmount(1, folder.seconds(), folder.seconds(), folder.files() + LAKE_WRITES_A_FOLDER);
    }

    /** With more of the same table. */
    public WorkAmount plus(WorkAmount more) {
        return with(more, tableWrites + more.tableWrites);
    }

    /** With that of another table. */
    WorkAmount beside(WorkAmount other) {
        return with(other, Math.max(tableWrites, other.tableWrites));
    }

    /**
     * The most child executions at once that keep every prefix within its rate, if each table's folders are spread evenly.
     *
     * @param runs how many share the state location
     */
    int mostChildren(int runs) {
        double leastSeconds = Math.max(tableWrites, folders * STATE_WRITES_A_FOLDER * runs) / WRITES_A_SECOND;
        return folders == 0 ? 1 : Math.max(1, (int) (seconds / leastSeconds));
    }

    private WorkAmount with(WorkAmount other, long writes) {
        return new WorkAmount(
                folders + other.folders, seconds + other.seconds, Math.max(longest, other.longest), writes);
    }
}
