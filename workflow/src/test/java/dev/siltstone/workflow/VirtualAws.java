package dev.siltstone.workflow;

import dev.siltstone.store.Location;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;

/** A clock, and the limits of Step Functions, Lambda and S3 on it. Times are in seconds from the start. */
final class VirtualAws {
    static final double TRANSITION_SECONDS = 0.05;
    static final double MAP_START_SECONDS = 5;
    static final double COLD_START_SECONDS = 5;

    static final String ASSUMPTIONS =
            "A transition takes 50 ms, and a cold start and the start of a Map 5 s each. A second holds 800 "
                    + "transitions, 100 starts of a child, and 5,500 reads and 3,500 writes in each table and in the state location.";

    /** Lets so many units pass in a second, and delays the rest. */
    static final class Rate {
        private final double perSecond;
        private double freeAt;

        Rate(double perSecond) {
            this.perSecond = perSecond;
        }

        /** When the last of them has passed. */
        double take(double now, double units) {
            freeAt = Math.max(freeAt, now) + units / perSecond;
            return freeAt;
        }
    }

    private record Event(double time, long order, Runnable action) {}

    /** The quota of the smaller regions. */
    final Rate transitions = new Rate(800);

    final Rate childStarts = new Rate(100);
    double now;
    int mostFunctions;

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingDouble(Event::time).thenComparingLong(Event::order));
    private final Map<String, Integer> idleSandboxes = new HashMap<>();
    private final Map<Location, Rate> reads = new HashMap<>();
    private final Map<Location, Rate> writes = new HashMap<>();
    private final int functionLimit;
    private int functions;
    private long scheduled;

    VirtualAws(int functionLimit) {
        this.functionLimit = functionLimit;
    }

    void at(double time, Runnable action) {
        events.add(new Event(time, scheduled++, action));
    }

    void runToEnd() {
        while (!events.isEmpty()) {
            Event next = events.remove();
            now = next.time();
            next.action().run();
        }
    }

    boolean throttlesFunctions() {
        return functions == functionLimit;
    }

    /** Gives the seconds until the function's code runs. */
    double enter(String function) {
        mostFunctions = Math.max(mostFunctions, ++functions);
        int idle = idleSandboxes.getOrDefault(function, 0);
        idleSandboxes.put(function, Math.max(0, idle - 1));
        return idle == 0 ? COLD_START_SECONDS : 0;
    }

    void leave(String function) {
        functions--;
        idleSandboxes.merge(function, 1, Integer::sum);
    }

    /** When S3 has answered these requests under one prefix, at the earliest. */
    double answered(Location prefix, long readCount, long writeCount) {
        return Math.max(
                reads.computeIfAbsent(prefix, any -> new Rate(5500)).take(now, (double) readCount),
                writes.computeIfAbsent(prefix, any -> new Rate(3500)).take(now, (double) writeCount));
    }
}
