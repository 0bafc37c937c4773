package dev.siltstone.workflow;

import java.util.List;
import java.util.Optional;

/**
 * How a large backfill is divided into subruns. Each takes a few tables through waves of its own, so some list while
 * others merge or wait for queries, and the work is spread over as many prefixes as there are subruns.
 *
 * @param tables how many of the run's tables, from its first, go to subruns
 * @param atOnce how many subruns work at a time
 * @param concurrency that of each subrun
 * @param waveFolders the most that a subrun's wave plans
 */
record RunSplit(int tables, int subruns, int atOnce, int concurrency, int waveFolders) {
    /** This many child executions stay within one prefix's rates, for all but the smallest folders. */
    private static final int CHILDREN_A_SUBRUN = 4;

    /** With one child each on the smallest folders, this many stay within the state location's rates. */
    private static final int MOST_AT_ONCE = 125;

    /** Waves of some minutes let the pace follow throttling, and leave few slots idle at their ends. */
    private static final int FOLDERS_A_CHILD = 128;

    /**
     * Empty for a run that one wave may hold.
     *
     * @param folders about how many it will find
     * @param waits whether each wave adds waits for queries, and so should be long
     */
    static Optional<RunSplit> of(int tables, long folders, int concurrency, boolean waits) {
        int fullWave = WavePlanner.Limits.DEFAULT.folders();
        int atOnce = Math.min(Math.min(tables, MOST_AT_ONCE), concurrency / CHILDREN_A_SUBRUN);
        if (atOnce < 2 || folders <= fullWave) {
            return Optional.empty();
        }
        int each = concurrency / atOnce;
        int wave = waits ? fullWave : Math.min(fullWave, each * FOLDERS_A_CHILD);
        long rounds = (folders - 1) / ((long) wave * atOnce) + 1;
        return Optional.of(new RunSplit(tables, (int) Math.min(tables, rounds * atOnce), atOnce, each, wave));
    }

    /** A subrun's tables, out of the run's. */
    <T> List<T> tablesOf(int subrun, List<T> all) {
        return all.subList((int) ((long) subrun * tables / subruns), (int) ((subrun + 1L) * tables / subruns));
    }

    Pace pace() {
        return Pace.of(concurrency, atOnce);
    }
}
