package dev.siltstone.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.siltstone.format.ZstdEffort;
import dev.siltstone.journal.InputFile;
import dev.siltstone.store.Sha256;
import dev.siltstone.store.StoredObject;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.temporal.ChronoUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes files, under their own names and times, into a {@code tar.zst} that plain {@code tar} opens. */
final class ArchiveWriter implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    /** The archive's first bytes, by which zstd's effort is chosen. */
    private static final int SAMPLE = 512 << 10;

    /** Compression is most of a large backup's time, so it runs beside the fetching, on threads of zstd's own. */
    private static final int THREADS = 2;

    private static final long WORTH_THREADS = 8 << 20;

    private final TarArchiveOutputStream tar;
    private final byte[] buffer = new byte[BUFFER];

    /** @param bytes about how much it will be given */
    ArchiveWriter(Path file, long bytes) throws IOException {
        ZstdOutputStreamNoFinalizer zstd = new ZstdOutputStreamNoFinalizer(
                        Files.newOutputStream(file), ZstdEffort.FAST.level)
                .setChecksum(true)
                .setWorkers(bytes < WORTH_THREADS ? 0 : THREADS);
        OutputStream compressed = bytes < WORTH_THREADS ? zstd : choosingEffort(zstd);
        tar = new TarArchiveOutputStream(new BufferedOutputStream(compressed, SAMPLE), UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        tar.setAddPaxHeadersForNonAsciiNames(true);
    }

    private static OutputStream choosingEffort(ZstdOutputStreamNoFinalizer zstd) {
        return new FilterOutputStream(zstd) {
            private boolean chosen;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!chosen) {
                    ZstdEffort effort = ZstdEffort.choose(bytes, offset, length, ZstdEffort.FAST);
                    zstd.setLevel(effort.level).setHashLog(effort.hashLog).setMinMatch(effort.minMatch);
                    chosen = true;
                }
                zstd.write(bytes, offset, length);
            }
        };
    }

    InputFile add(StoredObject file, InputStream bytes) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(file.name());
        entry.setSize(file.size());
        // A fraction of a second would cost each entry an extended header.
        entry.setLastModifiedTime(FileTime.from(file.modified().truncatedTo(ChronoUnit.SECONDS)));
        tar.putArchiveEntry(entry);
        String sha256 = Sha256.copy(bytes, tar, buffer);
        tar.closeArchiveEntry();
        return InputFile.of(file, sha256);
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }
}
