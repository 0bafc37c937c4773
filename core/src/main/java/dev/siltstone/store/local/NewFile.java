package dev.siltstone.store.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.siltstone.store.ObjectBody;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Gives a file that nobody reads yet its mode and a version of its own. It flushes nothing. */
final class NewFile {
    private static final int TICK_NANOS = 1_000_000;

    private NewFile() {}

    static Readers readersOf(ObjectBody body) {
        return body instanceof ObjectBody.Text text && !text.holdsRows() ? Readers.ANYONE : Readers.OWNER;
    }

    /** Writes a file under its final name, and gives its ETag. A {@link ObjectBody.File} is for its owner alone. */
    static String create(Path file, ObjectBody body) throws IOException {
        try (FileChannel to = FileChannel.open(
                file, Set.of(CREATE_NEW, WRITE), readersOf(body).ofFile())) {
            fill(to, body);
        }
        scatterTime(file);
        return versionOf(file).etag();
    }

    static void fill(FileChannel to, ObjectBody body) throws IOException {
        if (body instanceof ObjectBody.File source) {
            copy(source.path(), to);
        } else {
            Channels.newOutputStream(to).write(((ObjectBody.Text) body).text().getBytes(UTF_8));
        }
    }

    /** The kernel copies it, or shares its blocks. */
    private static void copy(Path source, FileChannel to) throws IOException {
        try (FileChannel from = FileChannel.open(source)) {
            for (long done = 0; done < from.size(); ) {
                done += from.transferTo(done, from.size() - done, to);
            }
        }
    }

    /** Inodes are reused at once and the kernel's clock ticks in milliseconds, so the time is scattered within its tick. */
    static void scatterTime(Path file) throws IOException {
        Files.setLastModifiedTime(
                file,
                FileTime.from(Files.getLastModifiedTime(file)
                        .toInstant()
                        .minusNanos(ThreadLocalRandom.current().nextInt(TICK_NANOS))));
    }

    static FileVersion versionOf(Path file) throws IOException {
        return FileVersion.of(file).orElseThrow(() -> new NoSuchFileException(file.toString()));
    }
}
