package dev.siltstone.aws;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The buckets whose settings have lately been seen to turn ACLs off. That holds for all of their folders. */
final class BucketsWithoutAcls {
    private static final Duration LIFE = Duration.ofMinutes(1);

    private final Map<String, Long> seenAtNanos = new ConcurrentHashMap<>();

    void add(String bucket) {
        seenAtNanos.put(bucket, System.nanoTime());
    }

    boolean contains(String bucket) {
        Long seen = seenAtNanos.get(bucket);
        return seen != null && System.nanoTime() - seen < LIFE.toNanos();
    }
}
