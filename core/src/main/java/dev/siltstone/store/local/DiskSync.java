package dev.siltstone.store.local;

import dev.siltstone.store.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/** Makes changes survive a loss of power. */
final class DiskSync {
    private DiskSync() {}

    static void createFolders(Path folder) throws IOException {
        createFolders(folder, Readers.ANYONE);
    }

    /** @param readers of the innermost folder, if it is new */
    static void createFolders(Path folder, Readers readers) throws IOException {
        Path parent = folder.getParent();
        if (parent == null || Files.isDirectory(folder)) {
            return;
        }
        createFolders(parent);
        try {
            Files.createDirectory(folder, readers.ofFolder());
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder)) {
                throw (IOException) new NotDirectoryException(folder.toString()).initCause(e);
            }
        }
        sync(parent);
    }

    private static void sync(Path path) throws IOException {
        FileChannel channel = FileChannel.open(path);
        try {
            channel.force(true);
        } finally {
            FileLocks.close(channel);
        }
    }

    /** The last step of a change. Others can see the change by now, so a failure here is never a refusal. */
    static void syncChange(Path path) {
        try {
            sync(path);
        } catch (IOException e) {
            throw notFlushed(path, e);
        }
    }

    /** The same for a file that another may have deleted since, or never let be made. */
    static void syncChangeIfThere(Path file) {
        try {
            if (Files.isRegularFile(file)) {
                sync(file);
            }
        } catch (NoSuchFileException | AccessDeniedException expected) {
            // It is gone, or is another user's.
        } catch (IOException e) {
            throw notFlushed(file, e);
        }
    }

    private static StoreException notFlushed(Path path, IOException e) {
        return new StoreException(
                StoreException.Kind.OUTCOME_UNKNOWN,
                "Cannot flush " + path + " to disk",
                e.toString(),
                "Check the disk, then run again",
                e);
    }
}
