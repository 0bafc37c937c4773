package dev.siltstone.aws;

import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectLock;
import dev.siltstone.store.ObjectProtection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ObjectLockLegalHoldStatus;

/** Reads an object's protection from the headers of its GET, and asks S3 only for what those leave open. */
final class S3Protections {
    /** A warm Lambda must notice when a bucket's settings change. */
    private static final Duration PROBE_LIFE = Duration.ofMinutes(5);

    private record Cached(S3ProtectionProbe probe, long sinceNanos) {
        boolean isOld() {
            return System.nanoTime() - sinceNanos > PROBE_LIFE.toNanos();
        }
    }

    private final S3Client client;
    private final Map<Location, Cached> folders = new ConcurrentHashMap<>();
    private final BucketsWithoutAcls withoutAcls = new BucketsWithoutAcls();

    S3Protections(S3Client client) {
        this.client = client;
    }

    ObjectProtection of(Location object, GetObjectResponse headers) {
        return new ObjectProtection() {
            @Override
            public Optional<ObjectAccess> access() {
                return accessOf(object, headers);
            }

            @Override
            public Optional<ObjectLock> lock() {
                return lockOf(object, headers);
            }
        };
    }

    private Optional<ObjectAccess> accessOf(Location object, GetObjectResponse headers) {
        S3ProtectionProbe probe = probeFor(object);
        boolean tagged = Objects.requireNonNullElse(headers.tagCount(), 0) > 0 || probe.hidesTagCount(object);
        Optional<Map<String, String>> tags = tagged ? S3Access.tags(client, object) : Optional.of(Map.of());
        Optional<List<String>> grants =
                probe.hasAcls(object) ? S3Access.grants(client, object) : Optional.of(List.of());
        return tags.flatMap(
                found -> grants.map(acl -> new ObjectAccess(found, acl, S3UserMetadata.in(headers.sdkHttpResponse()))));
    }

    /** Object Lock needs versioning, so an object with no version ID costs no probe. */
    private Optional<ObjectLock> lockOf(Location object, GetObjectResponse headers) {
        ObjectLock lock = new ObjectLock(
                headers.objectLockLegalHoldStatus() == ObjectLockLegalHoldStatus.ON,
                headers.objectLockRetainUntilDate());
        boolean lockable = headers.versionId() != null && probeFor(object).hasObjectLock(object);
        return lockable || !lock.equals(ObjectLock.NONE) ? Optional.of(lock) : Optional.empty();
    }

    private S3ProtectionProbe probeFor(Location object) {
        Cached cached = folders.get(object.parent());
        if (cached == null || cached.isOld()) {
            folders.values().removeIf(Cached::isOld);
            cached = folders.computeIfAbsent(
                    object.parent(),
                    folder -> new Cached(new S3ProtectionProbe(client, withoutAcls), System.nanoTime()));
        }
        return cached.probe();
    }
}
