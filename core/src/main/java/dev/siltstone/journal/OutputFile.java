package dev.siltstone.journal;

import dev.siltstone.format.SourceRowSpan;
import dev.siltstone.lake.FileNames;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.ObjectAccess;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file that the batch puts in the destination folder.
 *
 * @param spans which inputs its rows came from, in order
 * @param etag its version in the folder, once it is there
 * @param checksumFile Hadoop's {@code .crc} file for it, which a restore puts back with it
 */
public record OutputFile(
        String name,
        Staged staged,
        Encryption encryption,
        ObjectAccess access,
        List<SourceRowSpan> spans,
        @Nullable String etag,
        @Nullable OutputFile checksumFile) {
    public OutputFile {
        if (checksumFile != null && !checksumFile.name.equals(FileNames.checksumFileOf(name))) {
            throw new IllegalArgumentException("Not the checksum file of " + name + ": " + checksumFile.name);
        }
    }

    /** A file in the state's staging folder. */
    public record Staged(String name, String etag, long size, String sha256) {}

    public long size() {
        return staged.size();
    }

    public long rows() {
        return spans.stream().mapToLong(SourceRowSpan::rows).sum();
    }

    public OutputFile publishedAs(@Nullable String version) {
        return new OutputFile(name, staged, encryption, access, spans, version, checksumFile);
    }

    public OutputFile withChecksumFile(@Nullable OutputFile file) {
        return new OutputFile(name, staged, encryption, access, spans, etag, file);
    }

    /** The checksum files of those that have one. */
    public static List<OutputFile> checksumFilesOf(List<OutputFile> files) {
        return files.stream()
                .map(OutputFile::checksumFile)
                .filter(Objects::nonNull)
                .toList();
    }
}
