package dev.siltstone.estimate;

import dev.siltstone.config.Prices;

/**
 * What a run of the workflow is billed for.
 *
 * @param backupBytes of the archives that it leaves
 */
public record BilledUsage(RequestCounts requests, double gigabyteSeconds, long transitions, long backupBytes) {
    public static final BilledUsage NONE = of(RequestCounts.NONE);

    public static BilledUsage of(RequestCounts requests) {
        return new BilledUsage(requests, 0, 0, 0);
    }

    /**
     * For one folder: its share, rounded up, of a choice before each step and after the last, the closing state, and the child
     * execution's start.
     */
    static long transitionsOf(long steps, double share) {
        return (long) Math.ceil((2 * steps + 3) * share);
    }

    public BilledUsage plus(BilledUsage more) {
        return new BilledUsage(
                requests.plus(more.requests),
                gigabyteSeconds + more.gigabyteSeconds,
                transitions + more.transitions,
                backupBytes + more.backupBytes);
    }

    /** Without the backups, whose cost depends on how long they are kept. */
    public double dollars(Prices prices) {
        return requests.dollars(prices) + prices.ofLambda(gigabyteSeconds) + prices.ofTransitions(transitions);
    }
}
