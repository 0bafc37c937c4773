package dev.siltstone.workflow;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;

/** Estimates how long the workflow takes, by dividing the tables and pacing their waves as a run does. */
public final class BackfillDuration {
    /** The first listing, and reading the outcome. */
    private static final double SECONDS_TO_LIST_A_FOLDER = 0.025;

    /** Start, Sum up and cold starts. */
    private static final double SECONDS_A_RUN = 30;

    private BackfillDuration() {}

    /**
     * With no throttling.
     *
     * @param tables the work in each, in the order of their locations
     * @param wait how long a catalog swap waits for queries, or zero
     */
    public static Duration estimate(List<WorkAmount> tables, int concurrency, Duration wait) {
        long folders = tables.stream().mapToLong(WorkAmount::folders).sum();
        double seconds = RunSplit.of(tables.size(), folders, concurrency, !wait.isZero())
                .map(split -> ofSubruns(tables, split, wait))
                .orElseGet(() -> ofWaves(tables, Pace.of(concurrency, 1), WavePlanner.Limits.DEFAULT.folders(), wait));
        return Duration.ofSeconds(Math.round(SECONDS_A_RUN + seconds));
    }

    private static double ofSubruns(List<WorkAmount> tables, RunSplit split, Duration wait) {
        PriorityQueue<Double> ends = new PriorityQueue<>(Collections.nCopies(split.atOnce(), 0.0));
        for (int subrun = 0; subrun < split.subruns(); subrun++) {
            ends.add(ends.remove() + ofWaves(split.tablesOf(subrun, tables), split.pace(), split.waveFolders(), wait));
        }
        return Collections.max(ends);
    }

    /** Tables are worked on together until they fill a wave. */
    private static double ofWaves(List<WorkAmount> tables, Pace pace, int waveFolders, Duration wait) {
        double seconds = 0;
        long folders = 0;
        WorkAmount together = WorkAmount.NONE;
        for (int index = 0; index < tables.size(); index++) {
            together = together.beside(tables.get(index));
            if (together.folders() >= waveFolders || index == tables.size() - 1) {
                seconds += Math.max(
                        together.longest(),
                        together.seconds() / pace.doing(together).children());
                folders += together.folders();
                together = WorkAmount.NONE;
            }
        }
        long waves = (folders + waveFolders - 1) / waveFolders;
        return seconds + folders * SECONDS_TO_LIST_A_FOLDER + 2 * waves * wait.toSeconds();
    }
}
