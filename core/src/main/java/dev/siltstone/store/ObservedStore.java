package dev.siltstone.store;

import dev.siltstone.Fanout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Another store, each of whose pages is shown to an observer before its caller gets it. */
public record ObservedStore(ObjectStore store, BiConsumer<Location, Listing> observer) implements ObjectStore {
    @Override
    public Listing page(Location prefix, Listing.Depth depth, @Nullable String token) {
        Listing page = store.page(prefix, depth, token);
        observer.accept(prefix, page);
        return page;
    }

    @Override
    public Optional<Download> open(Location location, @Nullable String etag) {
        return store.open(location, etag);
    }

    @Override
    public Optional<byte[]> readRange(ObjectVersion version, long offset, int length) {
        return store.readRange(version, offset, length);
    }

    @Override
    public Optional<ObjectAccess> access(Location location) {
        return store.access(location);
    }

    @Override
    public Set<Location> withPosixAcl(List<Location> files) {
        return store.withPosixAcl(files);
    }

    @Override
    public UnaryOperator<ObjectAccess> accessWhenMoved(Location source, Location destination) {
        return store.accessWhenMoved(source, destination);
    }

    @Override
    public Optional<VersionHistory> history(Location prefix) {
        return store.history(prefix);
    }

    @Override
    public Optional<String> put(Location location, ObjectBody body, WriteCondition condition, Encryption encryption) {
        return store.put(location, body, condition, encryption);
    }

    @Override
    public Optional<String> create(Location target, Path file, Encryption encryption, ObjectAccess access) {
        return store.create(target, file, encryption, access);
    }

    @Override
    public Optional<String> copy(ObjectVersion source, Location target, Encryption encryption, ObjectAccess access) {
        return store.copy(source, target, encryption, access);
    }

    @Override
    public List<String> putAll(List<NewObject> objects, Fanout requests) {
        return store.putAll(objects, requests);
    }

    @Override
    public List<Optional<String>> copyAll(List<Copy> copies, Fanout requests) {
        return store.copyAll(copies, requests);
    }

    @Override
    public boolean delete(ObjectVersion version) {
        return store.delete(version);
    }

    @Override
    public List<ObjectVersion> deleteAll(List<ObjectVersion> versions) {
        return store.deleteAll(versions);
    }
}
