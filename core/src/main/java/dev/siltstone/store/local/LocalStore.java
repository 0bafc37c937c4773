package dev.siltstone.store.local;

import dev.siltstone.Fanout;
import dev.siltstone.store.Download;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectBody;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.WriteCondition;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The store on a POSIX file system, safe across threads, processes and power loss. Files are written beside their
 * target and then linked or renamed into place. There are no tags and no encryption.
 */
public final class LocalStore implements ObjectStore {
    private final TemporaryFiles temporaryFiles = new TemporaryFiles();
    private final PosixAcls acls = new PosixAcls();
    private final SharedFolders sharedFolders = new SharedFolders();

    @Override
    public Listing page(Location prefix, Listing.Depth depth, @Nullable String token) {
        return LocalErrors.attempt("list", prefix, () -> LocalListing.of(prefix, depth, token));
    }

    @Override
    public Optional<Download> open(Location location, @Nullable String etag) {
        return LocalErrors.attempt("read", location, () -> LocalDownload.open(location, etag));
    }

    @Override
    public Optional<ObjectAccess> access(Location location) {
        return FileOwnership.accessOf(location);
    }

    @Override
    public Set<Location> withPosixAcl(List<Location> files) {
        if (files.isEmpty()) {
            return Set.of();
        }
        Set<Path> found = LocalErrors.attempt(
                "read the ACLs in",
                files.get(0).parent(),
                () -> PosixAcls.among(files.stream().map(Location::path).toList()));
        return files.stream().filter(file -> found.contains(file.path())).collect(Collectors.toSet());
    }

    @Override
    public UnaryOperator<ObjectAccess> accessWhenMoved(Location source, Location destination) {
        return destination.isRemote()
                ? UnaryOperator.identity()
                : LocalErrors.attempt("read", source, () -> PrivateFolders.between(source.path(), destination.path()));
    }

    /** A {@link ObjectBody.File} holds rows, so only its owner can read it. */
    @Override
    public Optional<String> put(Location location, ObjectBody body, WriteCondition condition, Encryption encryption) {
        return LocalErrors.attempt("write", location, () -> {
            Readers readers = NewFile.readersOf(body);
            if (body instanceof ObjectBody.Text text && text.holdsRows()) {
                Path folder = location.parent().path();
                readers = sharedFolders.isShared(folder) ? Readers.GROUP : Readers.OWNER;
                // The names of such files hold values too.
                DiskSync.createFolders(folder, readers);
            }
            try (AtomicFile file = temporaryFiles.begin(location.path(), readers)) {
                file.write(body);
                return file.publish(condition);
            }
        });
    }

    /** All the files are written before the first is flushed, so that they share the file system's commits. */
    @Override
    public List<String> putAll(List<NewObject> objects, Fanout requests) {
        if (objects.isEmpty()) {
            return List.of();
        }
        Location first = objects.get(0).location();
        Path folder = LocalErrors.attempt("write", first, () -> temporaryFiles.prepare(first.path()));
        List<String> etags = processors(requests)
                .map(
                        objects,
                        object -> LocalErrors.attempt(
                                "write",
                                object.location(),
                                () -> NewFile.create(object.location().path(), object.body())));
        requests.forEach(
                objects, object -> DiskSync.syncChangeIfThere(object.location().path()));
        DiskSync.syncChange(folder);
        return etags;
    }

    @Override
    public Optional<String> copy(ObjectVersion source, Location target, Encryption encryption, ObjectAccess access) {
        return copyAll(List.of(new Copy(source, target, encryption, access)), Fanout.SERIAL)
                .get(0);
    }

    /** A name that is taken is flushed too, since a process that died may have linked it and not flushed it. */
    @Override
    public List<Optional<String>> copyAll(List<Copy> copies, Fanout requests) {
        if (copies.isEmpty()) {
            return List.of();
        }
        Location first = copies.get(0).target();
        Path folder = LocalErrors.attempt("write", first, () -> temporaryFiles.prepare(first.path()));
        List<Optional<String>> etags = processors(requests)
                .map(copies, copy -> LocalErrors.attempt("write", copy.target(), () -> place(copy)));
        requests.forEach(
                copies, copy -> DiskSync.syncChangeIfThere(copy.target().path()));
        DiskSync.syncChange(folder);
        return etags;
    }

    /** More threads than this only queue for the folder's lock in the kernel. */
    private static Fanout processors(Fanout requests) {
        return requests.atMost(Runtime.getRuntime().availableProcessors());
    }

    /** A staged file is linked into place if it can be, and then has the target's access under both names. */
    private Optional<String> place(Copy copy) throws IOException {
        ObjectVersion source = copy.source();
        if (!FileVersion.matches(source.location().path(), source.etag())
                || Files.isRegularFile(copy.target().path())) {
            return Optional.empty();
        }
        Optional<FileOwnership> ownership = FileOwnership.in(copy.access());
        if (ownership.isPresent() && link(source, copy.target().path(), ownership.get())) {
            return Optional.of(source.etag());
        }
        return receive(this, source, copy.target(), copy.access(), file -> file.linkWhile(source));
    }

    /** Copies in from another store, which is asked once more for the source just before the copy appears. */
    public Optional<String> copyFrom(ObjectStore store, ObjectVersion source, Location target, ObjectAccess access) {
        return LocalErrors.attempt(
                "write",
                target,
                () -> receive(store, source, target, access, file -> {
                    try (Download again =
                            store.open(source.location(), source.etag()).orElse(null)) {
                        return again != null && file.link();
                    }
                }));
    }

    @Override
    public boolean delete(ObjectVersion version) {
        return deleteAll(List.of(version)).isEmpty();
    }

    @Override
    public List<ObjectVersion> deleteAll(List<ObjectVersion> versions) {

        List<ObjectVersion> changed = new ArrayList<>();
        for (ObjectVersion version : versions) {
            if (!LocalErrors.attempt("delete", version.location(), () -> unlink(version))) {
                changed.add(version);
            }
        }
        // A sweep reads every name, and a swap's bulk deletes are followed by that of its lock.
        boolean sweeps = versions.size() < DELETE_LIMIT;
        versions.stream()
                .map(version -> version.location().parent())
                .distinct()
                .forEach(folder -> syncFolder(folder, sweeps));
        return changed;
    }

    private void syncFolder(Location folder, boolean sweeps) {
        LocalErrors.attempt("delete from", folder, () -> {
            if (Files.isDirectory(folder.path())) {
                if (sweeps) {
                    temporaryFiles.sweep(folder.path());
                }
                DiskSync.syncChange(folder.path());
            }
            return folder;
        });
    }

    private static boolean unlink(ObjectVersion version) throws IOException {
        Path file = version.location().path();
        return FileLocks.whileAt(file, version.etag(), () -> Files.deleteIfExists(file))
                || FileVersion.of(file).isEmpty();
    }

    private boolean link(ObjectVersion source, Path target, FileOwnership ownership) throws IOException {
        Path from = source.location().path();
        try {
            // Any other file must not change hands, nor share later edits with its copy.
            if (Files.isSymbolicLink(from) || !FileOwnership.of(from).isPrivate()) {
                return false;
            }
            acls.removeInherited(from, target);
            return FileLocks.whileAt(from, source.etag(), () -> {
                ownership.giveTo(from, target);
                Files.createLink(target, from);
                return true;
            });

        } catch (FileSystemException e) {
            // Most often the folders are on different file systems. Any other cause stops the copy of the bytes too.
            return false;
        }
    }

    private Optional<String> receive(
            ObjectStore store, ObjectVersion source, Location target, ObjectAccess access, Placement place)
            throws IOException {
        Optional<FileOwnership> ownership = FileOwnership.in(access);
        try (Download download = store.open(source.location(), source.etag()).orElse(null)) {
            if (download == null) {
                return Optional.empty();
            }
            try (AtomicFile file = temporaryFiles.begin(target.path(), Readers.OWNER)) {
                acls.removeInherited(file.file(), target.path());
                file.write(download.bytes());
                String etag = file.seal(ownership, Optional.empty());
                return place.put(file) ? file.published(etag) : Optional.empty();
            }
        }
    }

    private interface Placement {
        boolean put(AtomicFile file) throws IOException;
    }
}
