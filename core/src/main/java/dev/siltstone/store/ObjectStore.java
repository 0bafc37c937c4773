package dev.siltstone.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.Fanout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.exc.MismatchedInputException;

/**
 * Objects with versions and conditional writes. A write is atomic and, once it returns, durable and visible to every
 * reader. Nothing is atomic across objects. Any call may throw {@link StoreException}, after the store's own retries.
 *
 * <p>A store that retries can be refused by its own first try, so a refused write may yet have taken effect.
 */
public interface ObjectStore {
    /** The most versions that one call of {@link #deleteAll} takes. */
    int DELETE_LIMIT = 1000;

    /**
     * One page of what starts with the prefix, which is a folder or a folder and the start of a name. A missing folder
     * is empty. A folder's own marker object is never listed.
     *
     * @param token the previous page's {@link Listing#next}, or {@link Listing#after} a name
     */
    Listing page(Location prefix, Listing.Depth depth, @Nullable String token);

    /** Opens an object. Empty if it is missing or, given an ETag, at another version. */
    Optional<Download> open(Location location, @Nullable String etag);

    /** An object's tags and grants. Empty if it is missing. */
    Optional<ObjectAccess> access(Location location);

    /** Writes an object and gives its ETag. Empty if the condition is false. */
    Optional<String> put(Location location, ObjectBody body, WriteCondition condition, Encryption encryption);

    /**
     * Copies a version to a name that is free, and gives the new ETag. Empty if the source is missing or at another
     * version, or if the name is taken. Some S3 clones overwrite instead.
     */
    Optional<String> copy(ObjectVersion source, Location target, Encryption encryption, ObjectAccess access);

    /** Deletes a version. True if the object is gone, even if it was already; false if it is at another version. */
    boolean delete(ObjectVersion version);

    /**
     * Deletes up to {@link #DELETE_LIMIT} versions in one bucket, and gives those that stay because the object is at
     * another version. If it throws, any of them may be gone.
     */
    List<ObjectVersion> deleteAll(List<ObjectVersion> versions);

    /** An object to write under a name that nothing has had. */
    record NewObject(Location location, ObjectBody body, Encryption encryption) {}

    /** The arguments of one {@link #copy}. */
    record Copy(ObjectVersion source, Location target, Encryption encryption, ObjectAccess access) {}

    /**
     * Writes objects to one folder, and gives their ETags. Nobody may read them before it returns: until then, and if it
     * throws, any of them may be missing or incomplete.
     */
    default List<String> putAll(List<NewObject> objects, Fanout requests) {
        return requests.map(
                objects,
                object -> put(object.location(), object.body(), WriteCondition.NONE, object.encryption())
                        .orElseThrow());
    }

    /** Copies from one folder to another, in any order. Each copy is atomic, and all are durable once it returns. */
    default List<Optional<String>> copyAll(List<Copy> copies, Fanout requests) {
        return requests.map(copies, copy -> copy(copy.source(), copy.target(), copy.encryption(), copy.access()));
    }

    /** The versions below a prefix. Empty for a store that can keep none. */
    default Optional<VersionHistory> history(Location prefix) {
        return Optional.empty();
    }

    /** Those of the files, all in one store, that have a POSIX ACL, which no {@link ObjectAccess} carries. */
    default Set<Location> withPosixAcl(List<Location> files) {
        return Set.of();
    }

    /** Gives a file of one folder the access that it needs in another, so that it gains no reader by leaving. */
    default UnaryOperator<ObjectAccess> accessWhenMoved(Location source, Location destination) {
        return UnaryOperator.identity();
    }

    /**
     * Writes a local file to a name that is free, and gives the new ETag. Empty if the name is taken. On a local disk
     * only the writer can read the result, whatever the access.
     */
    default Optional<String> create(Location target, Path file, Encryption encryption, ObjectAccess access) {
        if (!target.isRemote() || access.equals(ObjectAccess.DEFAULT)) {
            return put(target, new ObjectBody.File(file), WriteCondition.ABSENT, encryption);
        }
        Location source = new Location(file.toAbsolutePath().toString());
        try (Download local = open(source, null).orElseThrow()) {
            return copy(new ObjectVersion(source, local.etag()), target, encryption, access);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every page. This is no snapshot: what changes meanwhile may or may not show. */
    default Listing list(Location prefix, Listing.Depth depth) {
        List<StoredObject> objects = new ArrayList<>();
        List<Location> folders = new ArrayList<>();
        String token = null;
        do {
            Listing page = page(prefix, depth, token);
            objects.addAll(page.objects());
            folders.addAll(page.folders());
            token = page.next();
        } while (token != null);
        return new Listing(objects, folders, null);
    }

    /** The pages of a folder's children from a token on. Each is asked for only when it is needed. */
    default Stream<Listing> pages(Location prefix, @Nullable String token) {
        return Stream.iterate(
                        Optional.of(page(prefix, Listing.Depth.CHILDREN, token)),
                        Optional::isPresent,
                        previous -> previous.map(Listing::next).map(next -> page(prefix, Listing.Depth.CHILDREN, next)))
                .map(Optional::orElseThrow);
    }

    /** The objects directly in a folder. */
    default List<StoredObject> files(Location prefix) {
        return list(prefix, Listing.Depth.CHILDREN).objects();
    }

    /** Reads a byte range that lies within a version. Empty if the object is missing or at another version. */
    default Optional<byte[]> readRange(ObjectVersion version, long offset, int length) {
        return open(version.location(), version.etag()).map(download -> {
            try (download) {
                download.bytes().skipNBytes(offset);
                return download.bytes().readNBytes(length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Reads a small object. Empty if it is missing. */
    default Optional<TextObject> read(Location location) {
        return open(location, null).map(download -> {
            try (download) {
                return new TextObject(new String(download.bytes().readAllBytes(), UTF_8), download.etag());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The value that {@link #write} stored. Empty if it is missing. Throws Jackson's exception if it is of another type. */
    default <T> Optional<Versioned<T>> read(Location location, Class<T> type) {
        return read(location).map(document -> {
            T value = Json.MAPPER.readValue(document.text(), type);
            if (value == null) {
                throw MismatchedInputException.from(null, type, "The JSON is null");
            }
            return new Versioned<>(value, document.etag());
        });
    }

    /** Writes a value as JSON, and gives its ETag. Empty if the condition is false. */
    default Optional<String> write(Location location, Object value, WriteCondition condition) {
        return put(location, new ObjectBody.Text(Json.MAPPER.writeValueAsString(value)), condition, Encryption.DEFAULT);
    }
}
