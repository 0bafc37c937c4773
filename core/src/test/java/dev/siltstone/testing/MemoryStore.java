package dev.siltstone.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.siltstone.store.Download;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectBody;
import dev.siltstone.store.ObjectLock;
import dev.siltstone.store.ObjectProtection;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.WriteCondition;
import dev.siltstone.store.local.LocalStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** S3 in memory. An ETag comes from the content, so restored bytes get their old one. Byte arrays are not copied. */
public final class MemoryStore implements ObjectStore {
    private final NavigableMap<String, Entry> entries = new TreeMap<>(Location.NAME_ORDER);
    private final Map<Location, ObjectLock> locks = new HashMap<>();
    private final int pageSize;
    private final InstantSource clock;

    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    private record Entry(StoredObject object, byte[] bytes, Encryption encryption, ObjectAccess access) {}

    /** With S3's page size, and every object written in 1970. */
    public MemoryStore() {
        this(1000, InstantSource.fixed(Instant.EPOCH));
    }

    public MemoryStore(int pageSize, InstantSource clock) {
        this.pageSize = pageSize;
        this.clock = clock;
    }

    public synchronized String put(Location location, byte[] bytes) {
        return store(location, bytes, Encryption.DEFAULT, ObjectAccess.DEFAULT);
    }

    public synchronized String put(Location location, byte[] bytes, Encryption encryption, ObjectAccess access) {
        return store(location, bytes, encryption, access);
    }

    /** The content of an object that must exist. */
    public synchronized byte[] bytes(Location location) {
        return existing(location).bytes();
    }

    public synchronized void remove(Location location) {
        entries.remove(location.text());
    }

    /** Changes an object's tags, grants and metadata, and not its ETag. */
    public synchronized void setAccess(Location location, ObjectAccess access) {
        Entry entry = existing(location);
        entries.put(location.text(), new Entry(entry.object(), entry.bytes(), entry.encryption(), access));
    }

    /** Sets a name's lock state. From the first call on, the store has Object Lock. */
    public synchronized void lock(Location location, ObjectLock lock) {
        locks.put(location, lock);
    }

    /** Moves an object to a storage class that cannot be read. */
    public synchronized void archive(Location location) {
        Entry entry = existing(location);
        StoredObject old = entry.object();
        StoredObject archived = new StoredObject(location, old.size(), old.etag(), old.modified(), true);
        entries.put(location.text(), new Entry(archived, entry.bytes(), entry.encryption(), entry.access()));
    }

    @Override
    public synchronized Listing page(Location prefix, Listing.Depth depth, @Nullable String given) {
        String token = Listing.nameIn(given)
                .map(name -> prefix.text().substring(0, prefix.text().lastIndexOf('/') + 1) + name)
                .orElse(given);
        List<StoredObject> objects = new ArrayList<>();
        List<Location> folders = new ArrayList<>();
        String last = token;
        for (Map.Entry<String, Entry> entry : entries.tailMap(token == null ? prefix.text() : token, token == null)
                .entrySet()) {
            String key = entry.getKey();
            if (!key.startsWith(prefix.text())) {
                break;
            }
            boolean isListedMarker = depth == Listing.Depth.TREE && key.endsWith("/") && !key.equals(prefix.text());
            int slash = depth != Listing.Depth.CHILDREN
                    ? (isListedMarker ? key.length() - 1 : -1)
                    : key.indexOf('/', prefix.text().length());
            if (slash < 0 ? key.endsWith("/") : last != null && last.length() == slash + 1 && key.startsWith(last)) {
                continue;
            }
            if (objects.size() + folders.size() == pageSize) {
                return new Listing(objects, folders, last);
            }
            if (slash < 0) {
                last = key;
                objects.add(entry.getValue().object());
            } else {
                last = key.substring(0, slash + 1);
                folders.add(new Location(last));
            }
        }
        return new Listing(objects, folders, null);
    }

    @Override
    public synchronized Optional<Download> open(Location location, @Nullable String etag) {
        return readable(location, etag)
                .map(entry -> new Download(
                        new ByteArrayInputStream(entry.bytes()),
                        entry.object().etag(),
                        entry.encryption(),
                        protectionOf(entry)));
    }

    private ObjectProtection protectionOf(Entry entry) {
        Optional<ObjectLock> lock = locks.isEmpty()
                ? Optional.empty()
                : Optional.of(locks.getOrDefault(entry.object().location(), ObjectLock.NONE));
        return new ObjectProtection() {
            @Override
            public Optional<ObjectAccess> access() {
                return Optional.of(entry.access());
            }

            @Override
            public Optional<ObjectLock> lock() {
                return lock;
            }
        };
    }

    @Override
    public synchronized Optional<ObjectAccess> access(Location location) {
        return Optional.ofNullable(entries.get(location.text())).map(Entry::access);
    }

    @Override
    public synchronized Optional<String> put(
            Location location, ObjectBody body, WriteCondition condition, Encryption encryption) {
        Entry old = entries.get(location.text());
        boolean holds = condition instanceof WriteCondition.Matches matches
                ? old != null && old.object().etag().equals(matches.etag())
                : old == null || condition instanceof WriteCondition.None;
        return holds ? Optional.of(store(location, bytesOf(body), encryption, ObjectAccess.DEFAULT)) : Optional.empty();
    }

    /** Like the real store, it uploads a source that is on the local disk. */
    @Override
    public synchronized Optional<String> copy(
            ObjectVersion source, Location target, Encryption encryption, ObjectAccess access) {
        if (entries.containsKey(target.text())) {
            return Optional.empty();
        }
        Optional<byte[]> bytes = target.isRemote() && !source.location().isRemote()
                ? new LocalStore().open(source.location(), source.etag()).map(MemoryStore::drain)
                : readable(source.location(), source.etag()).map(Entry::bytes);
        return bytes.map(content -> store(target, content, encryption, access));
    }

    @Override
    public synchronized boolean delete(ObjectVersion version) {
        Entry old = entries.get(version.location().text());
        if (old != null && !old.object().etag().equals(version.etag())) {
            return false;
        }
        remove(version.location());
        return true;
    }

    @Override
    public synchronized List<ObjectVersion> deleteAll(List<ObjectVersion> versions) {
        if (versions.size() > DELETE_LIMIT) {
            throw new IllegalArgumentException("S3 refuses a batch of " + versions.size());
        }
        List<ObjectVersion> changed = new ArrayList<>();
        for (ObjectVersion version : versions) {
            if (!delete(version)) {
                changed.add(version);
            }
        }
        return changed;
    }

    private Entry existing(Location location) {
        return requireNonNull(entries.get(location.text()), location.text());
    }

    private Optional<Entry> readable(Location location, @Nullable String etag) {
        Entry entry = entries.get(location.text());
        if (entry == null || (etag != null && !etag.equals(entry.object().etag()))) {
            return Optional.empty();
        }
        if (entry.object().archived()) {
            throw new StoreException(
                    StoreException.Kind.ARCHIVED, "Cannot read " + location, "it is archived", "Restore it", null);
        }
        return Optional.of(entry);
    }

    private String store(Location location, byte[] bytes, Encryption encryption, ObjectAccess access) {
        // Two checksums give 64 bits at a fraction of a digest's cost.
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(bytes);
        low.update(bytes);
        String etag = Long.toHexString(high.getValue() << 32 | low.getValue());
        StoredObject object = new StoredObject(location, bytes.length, etag, clock.instant(), false);
        entries.put(location.text(), new Entry(object, bytes, encryption, access));
        return etag;
    }

    private static byte[] bytesOf(ObjectBody body) {
        try {
            return body instanceof ObjectBody.File file
                    ? Files.readAllBytes(file.path())
                    : ((ObjectBody.Text) body).text().getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] drain(Download download) {
        try (download) {
            return download.bytes().readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
