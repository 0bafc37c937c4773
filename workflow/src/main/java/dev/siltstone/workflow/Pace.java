package dev.siltstone.workflow;

/**
 * How many child executions a run, or a subrun, has at once.
 *
 * @param most what the input or the settings allow it
 * @param allowed that, or less since steps had to be retried
 * @param runs how many subruns work at once, or 1
 * @param children in the latest wave: what is allowed, within S3's rates
 */
public record Pace(int most, int allowed, int runs, int children) {
    /** A wave was throttled if it had a retry for this many child executions. Fewer are ordinary faults. */
    private static final int CHILDREN_FOR_A_RETRY = 10;

    static Pace of(int most, int runs) {
        return new Pace(most, most, runs, most);
    }

    Pace doing(WorkAmount work) {
        return new Pace(most, allowed, runs, Math.min(allowed, work.mostChildren(runs)));
    }

    /** Halves after a throttled wave, and otherwise regains an eighth of the most. */
    Pace after(int executions, int retried) {
        int next = retried > 0 && retried * CHILDREN_FOR_A_RETRY >= executions
                ? Math.max(1, children / 2)
                : Math.min(most, allowed + Math.max(1, most / 8));
        return new Pace(most, next, runs, Math.min(next, children));
    }
}
