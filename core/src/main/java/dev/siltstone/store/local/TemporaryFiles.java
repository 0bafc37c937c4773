package dev.siltstone.store.local;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Hands out temporary files and sweeps up those of dead processes. Each has a lease, an empty file that its writer
 * keeps locked. The lock cannot be on the temporary file itself, which the JDK opens and closes to set its time.
 */
final class TemporaryFiles {
    private static final Pattern NAME = Pattern.compile("(\\.siltstone-[0-9a-f-]{36})\\.(tmp|lease)");
    private static final int NAMES_SCANNED_PER_WRITE = 1000;

    /** Leases that this process has open. Opening and closing one a second time would drop its lock. */
    private static final Set<String> IN_USE = ConcurrentHashMap.newKeySet();

    /** Keeps a run of writes into a large folder from taking quadratic time. Small deletes always sweep. */
    private final Map<Path, Integer> writesUntilSweep = new ConcurrentHashMap<>();

    static boolean isTemporary(String name) {
        return name.startsWith(".") && NAME.matcher(name).matches();
    }

    AtomicFile begin(Path target, Readers readers) throws IOException {
        Path folder = prepare(target);
        while (true) {
            Lease lease = new Lease(folder, UUID.randomUUID());
            try {
                if (lease.take()) {
                    return new AtomicFile(lease, target, readers);
                }
            } catch (IOException e) {
                lease.close();
                throw e;
            }
            lease.close();
        }
    }

    /** Makes the target's folder ready for a write, and gives it. */
    Path prepare(Path target) throws IOException {
        Path folder = requireNonNull(target.getParent());
        DiskSync.createFolders(folder);
        if (writesUntilSweep.computeIfPresent(folder, (same, writes) -> writes > 1 ? writes - 1 : null) == null) {
            sweep(folder);
        }
        return folder;
    }

    void sweep(Path folder) throws IOException {
        int names = 0;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                names++;
                Matcher name = NAME.matcher(entry.getFileName().toString());
                if (name.matches() && IN_USE.add(name.group(1))) {
                    try {
                        removeIfDead(folder, name.group(1));
                    } catch (AccessDeniedException expected) {
                        // It is another user's, whose next run removes it.
                    } finally {
                        IN_USE.remove(name.group(1));
                    }
                }
            }
        }
        if (names > NAMES_SCANNED_PER_WRITE) {
            writesUntilSweep.put(folder, names / NAMES_SCANNED_PER_WRITE);
        }
    }

    private static void removeIfDead(Path folder, String stem) throws IOException {
        try (FileChannel lease = FileChannel.open(folder.resolve(stem + ".lease"))) {
            if (lease.tryLock(0, Long.MAX_VALUE, true) != null) {
                remove(folder, stem);
            }
        } catch (NoSuchFileException e) {
            remove(folder, stem);
        }
    }

    private static void remove(Path folder, String stem) throws IOException {
        Files.deleteIfExists(folder.resolve(stem + ".tmp"));
        Files.deleteIfExists(folder.resolve(stem + ".lease"));
    }

    /** The right to one temporary name. Closing it removes the files. */
    static final class Lease implements AutoCloseable {
        private final Path folder;
        private final String stem;
        private @Nullable FileChannel lock;

        private Lease(Path folder, UUID id) {
            this.folder = folder;
            this.stem = ".siltstone-" + id;
        }

        /** False if another process swept the lease away before it was locked. */
        private boolean take() throws IOException {
            IN_USE.add(stem);
            Path file = folder.resolve(stem + ".lease");
            lock = FileChannel.open(file, CREATE_NEW, WRITE);
            return lock.tryLock() != null && Files.exists(file);
        }

        Path file() {
            return folder.resolve(stem + ".tmp");
        }

        @Override
        public void close() {
            try (FileChannel held = lock) {
                if (held != null) {
                    remove(folder, stem);
                }
            } catch (IOException expected) {
                // The write's own outcome stands, and the next sweep tries again.
            } finally {
                IN_USE.remove(stem);
            }
        }
    }
}
