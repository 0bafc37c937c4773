package dev.siltstone.store.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.siltstone.store.ObjectBody;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.WriteCondition;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A hidden file that becomes its target in one step, or is discarded. */
final class AtomicFile implements AutoCloseable {

    private final TemporaryFiles.Lease lease;
    private final Path file;
    private final Path target;

    AtomicFile(TemporaryFiles.Lease lease, Path target, Readers readers) throws IOException {
        this.lease = lease;
        this.target = target;
        this.file = Files.createFile(lease.file(), readers.ofFile());
    }

    void write(InputStream bytes) throws IOException {
        try (OutputStream out =
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.WRITE), 1 << 16)) {
            bytes.transferTo(out);
        }
    }

    void write(ObjectBody body) throws IOException {
        try (FileChannel to = FileChannel.open(file, StandardOpenOption.WRITE)) {
            NewFile.fill(to, body);
        }
    }

    Path file() {
        return file;
    }

    /** Puts the file in place and gives its ETag. Empty if the condition is false. */
    Optional<String> publish(WriteCondition condition) throws IOException {
        while (true) {
            Optional<FileVersion> old = FileVersion.of(target);
            if (!condition.equals(WriteCondition.NONE) && !condition.equals(conditionFor(old))) {
                return Optional.empty();
            }
            String etag = seal(Optional.empty(), old);
            if (old.isPresent() ? replace(old.get()) : link()) {
                return published(etag);
            }
        }
    }

    /** Flushes the file and gives the ETag that it will have. Its time is made later than that of the version to be replaced. */
    String seal(Optional<FileOwnership> ownership, Optional<FileVersion> old) throws IOException {
        NewFile.scatterTime(file);
        Instant floor = old.map(FileVersion::modified).orElse(Instant.MIN);
        for (Duration step = Duration.ofNanos(1000);
                !version().modified().isAfter(floor) && step.toSeconds() <= 10;
                step = step.multipliedBy(10)) {
            Files.setLastModifiedTime(file, FileTime.from(floor.plus(step)));
        }
        try (FileChannel channel = FileChannel.open(file)) {
            if (ownership.isPresent()) {
                ownership.get().giveTo(file, target);
            }
            channel.force(true);
        }
        return version().etag();
    }

    /** False if the name is taken. */
    boolean link() throws IOException {
        try {
            Files.createLink(target, file);
            return true;
        } catch (FileAlreadyExistsException e) {
            if (Files.isDirectory(target) || Files.isSymbolicLink(target) || isSpecial(target)) {
                throw (IOException)
                        new FileSystemException(target.toString(), null, LocalErrors.NOT_A_FILE).initCause(e);
            }
            return false;
        }
    }

    /** Links only while the source stays, so that deleting it fences this copy. */
    boolean linkWhile(ObjectVersion source) throws IOException {
        return FileLocks.whileAt(source.location().path(), source.etag(), this::link);
    }

    Optional<String> published(String etag) {
        lease.close();
        DiskSync.syncChange(requireNonNull(target.getParent()));
        return Optional.of(etag);
    }

    @Override
    public void close() {
        lease.close();
    }

    private boolean replace(FileVersion old) throws IOException {
        return FileLocks.whileAt(target, old.etag(), () -> {
            Files.move(file, target, ATOMIC_MOVE);
            return true;
        });
    }

    private FileVersion version() throws IOException {
        return NewFile.versionOf(file);
    }

    private static WriteCondition conditionFor(Optional<FileVersion> version) {
        return version.isPresent() ? new WriteCondition.Matches(version.get().etag()) : WriteCondition.ABSENT;
    }

    private static boolean isSpecial(Path path) throws IOException {
        try {
            return (Boolean) Files.getAttribute(path, "isOther", NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return false;
        }
    }
}
