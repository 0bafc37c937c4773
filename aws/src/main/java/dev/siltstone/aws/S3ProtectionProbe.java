package dev.siltstone.aws;

import dev.siltstone.store.Location;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectLockConfiguration;
import software.amazon.awssdk.services.s3.model.ObjectLockEnabled;
import software.amazon.awssdk.services.s3.model.OwnershipControls;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Finds out what the absence of a GET's headers means in one folder. S3 leaves out the tag count and the lock state, with no
 * error, for a caller who may not read them. So each is asked for once, for one object, in a request that fails if it is denied.
 */
final class S3ProtectionProbe {
    private final S3Client client;
    private final BucketsWithoutAcls withoutAcls;
    private @Nullable Boolean hidesTagCount;
    private @Nullable Boolean hasAcls;
    private @Nullable Boolean hasObjectLock;

    S3ProtectionProbe(S3Client client, BucketsWithoutAcls withoutAcls) {
        this.withoutAcls = withoutAcls;
        this.client = client;
    }

    /** Whether the store has tags that it does not count, as a clone may. The object's GET counted none. */
    synchronized boolean hidesTagCount(Location object) {
        if (hidesTagCount == null) {
            hidesTagCount =
                    S3Access.tags(client, object).map(tags -> !tags.isEmpty()).orElse(true);
        }
        return hidesTagCount;
    }

    synchronized boolean hasAcls(Location object) {
        if (hasAcls == null) {
            hasAcls =
                    !withoutAcls.contains(object.bucket()) && S3Call.READ_GRANTS.run(object, () -> readHasAcls(object));
        }
        return hasAcls;
    }

    /** Fails if objects can be locked and this caller would not be told. */
    synchronized boolean hasObjectLock(Location object) {
        if (hasObjectLock == null) {
            hasObjectLock = S3Call.READ_LOCK.run(object, () -> readHasObjectLock(object));
        }
        return hasObjectLock;
    }

    /** A bucket with no ownership controls has ACLs, and so may one that does not show them. A clone cannot say. */
    private boolean readHasAcls(Location object) {
        try {
            OwnershipControls controls = client.getBucketOwnershipControls(request -> request.bucket(object.bucket()))
                    .ownershipControls();
            boolean off = controls != null && S3BucketDefaults.turnAclsOff(controls);
            if (off) {
                withoutAcls.add(object.bucket());
            }
            return !off;
        } catch (S3Exception e) {
            if (S3Call.isUnsupported(e)) {
                return S3Access.grants(client, object)
                        .map(grants -> !grants.isEmpty())
                        .orElse(true);
            } else if (e.statusCode() == 403 || e.statusCode() == 404) {
                return true;
            }
            throw e;
        }
    }

    private boolean readHasObjectLock(Location object) {
        try {
            ObjectLockConfiguration lock = client.getObjectLockConfiguration(request -> request.bucket(object.bucket()))
                    .objectLockConfiguration();
            if (lock == null || lock.objectLockEnabled() != ObjectLockEnabled.ENABLED) {
                return false;
            }
        } catch (S3Exception e) {
            if (e.statusCode() == 404 || S3Call.isUnsupported(e)) {
                return false;
            } else if (e.statusCode() != 403) {
                throw e;
            }
        }
        return isLockable(() -> client.getObjectLegalHold(
                        request -> request.bucket(object.bucket()).key(object.key())))
                && isLockable(() -> client.getObjectRetention(
                        request -> request.bucket(object.bucket()).key(object.key())));
    }

    /** S3 answers 404 for an object with no lock, and InvalidRequest in a bucket without Object Lock. */
    private static boolean isLockable(Supplier<Object> request) {
        try {
            return request.get() != null;
        } catch (S3Exception e) {
            if (e.statusCode() == 404 || S3Call.isUnsupported(e)) {
                return true;
            } else if (S3Call.code(e).equals("InvalidRequest")) {
                return false;
            }
            throw e;
        }
    }
}
