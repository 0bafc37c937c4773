package dev.siltstone.aws;

import dev.siltstone.config.AwsConfig;
import dev.siltstone.store.Download;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectBody;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.VersionHistory;
import dev.siltstone.store.WriteCondition;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectStorageClass;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The store on S3. Every call is one request, except {@link #access}, which is two, and a write or delete that is refused. */
public final class S3Store implements ObjectStore {
    /** No request but an upload, with its retries, lasts longer. */
    public static final Duration CALL_LIMIT = Duration.ofMinutes(4);

    private final S3Client client;
    private final S3Writes writes;
    private final S3Deletes deletes;
    private final S3Protections protections;

    public S3Store(S3Client client) {
        this(client, List.of());
    }

    S3Store(S3Client client, List<AwsConfig.WriteKey> writeKeys) {
        this.client = client;
        this.writes = new S3Writes(client, writeKeys);
        this.deletes = new S3Deletes(client);
        this.protections = new S3Protections(client);
    }

    @Override
    public Listing page(Location prefix, Listing.Depth depth, @Nullable String token) {
        Optional<String> after = Listing.nameIn(token);
        ListObjectsV2Response page = S3Call.LIST.run(
                prefix,
                () -> client.listObjectsV2(request -> request.bucket(prefix.bucket())
                        .prefix(prefix.key())
                        .delimiter(depth == Listing.Depth.CHILDREN ? "/" : null)
                        .encodingType(EncodingType.URL)
                        .startAfter(after.map(name ->
                                        prefix.key().substring(0, prefix.key().lastIndexOf('/') + 1) + name)
                                .orElse(null))
                        .continuationToken(after.isPresent() ? null : token)));
        // Some clones sort by UTF-16.
        return new Listing(
                page.contents().stream()
                        .filter(object -> !object.key().endsWith("/"))
                        .map(object -> stored(prefix.bucket(), object))
                        .sorted(Comparator.comparing(StoredObject::location))
                        .toList(),
                (depth == Listing.Depth.TREE
                                ? page.contents().stream()
                                        .map(S3Object::key)
                                        .filter(key -> key.endsWith("/") && !key.equals(prefix.key()))
                                : page.commonPrefixes().stream().map(CommonPrefix::prefix))
                        .map(folder -> Location.s3(prefix.bucket(), folder))
                        .sorted()
                        .toList(),
                Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null);
    }

    @Override
    public Optional<Download> open(Location location, @Nullable String etag) {
        return S3Download.get(client, location, etag, null)
                .map(response ->
                        S3Download.of(client, location, response, protections.of(location, response.response())));
    }

    @Override
    public Optional<byte[]> readRange(ObjectVersion version, long offset, int length) {
        Location location = version.location();
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(location.bucket())
                .key(location.key())
                .ifMatch(version.etag())
                .range("bytes=" + offset + "-" + (offset + length - 1))
                .build();
        return S3Call.READ.unlessFalse(
                location, () -> client.getObjectAsBytes(request).asByteArrayUnsafe());
    }

    @Override
    public Optional<ObjectAccess> access(Location location) {
        return S3Access.read(client, location);
    }

    @Override
    public Optional<String> put(Location location, ObjectBody body, WriteCondition condition, Encryption encryption) {
        return writes.put(location, body, condition, encryption);
    }

    /** The source may also be a local file. */
    @Override
    public Optional<String> copy(ObjectVersion source, Location target, Encryption encryption, ObjectAccess access) {
        return writes.copy(source, target, encryption, access);
    }

    @Override
    public Optional<VersionHistory> history(Location prefix) {
        return Optional.of(new S3VersionHistory(client, prefix));
    }

    @Override
    public boolean delete(ObjectVersion version) {
        return deletes.one(version);
    }

    @Override
    public List<ObjectVersion> deleteAll(List<ObjectVersion> versions) {
        return deletes.all(versions);
    }

    /** An ETag as HTTP spells it. Some clones leave the quotes out of their XML. */
    static String quoted(String etag) {
        return etag.startsWith("\"") ? etag : "\"" + etag + "\"";
    }

    private static StoredObject stored(String bucket, S3Object object) {
        return new StoredObject(
                Location.s3(bucket, object.key()),
                object.size(),
                quoted(object.eTag()),
                object.lastModified(),
                object.storageClass() == ObjectStorageClass.GLACIER
                        || object.storageClass() == ObjectStorageClass.DEEP_ARCHIVE);
    }
}
