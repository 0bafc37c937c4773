package dev.siltstone.commit;

import dev.siltstone.format.SourceRowSpan;
import dev.siltstone.journal.ColumnNote;
import dev.siltstone.journal.InputFile;
import dev.siltstone.plan.MergeHints;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.ObjectAccess;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rewriter made of a batch's inputs.
 *
 * @param replaced the inputs whose rows are in the files
 * @param staleCopies the earlier copies that the files replace, if the inputs are kept
 * @param rejects a local file of the lines that could not be used, if there were any
 */
public record RewriteOutput(
        List<InputFile> replaced,
        List<File> files,
        Encryption encryption,
        @Nullable MergeHints hints,
        List<InputFile> staleCopies,
        @Nullable Path rejects,
        long rejectedLines,
        List<ColumnNote> columnNotes) {
    /** A verified local file, and what it is to be in the folder. */
    public record File(
            String name,
            Path path,
            ObjectAccess access,
            List<SourceRowSpan> spans,
            @Nullable File checksumFile) {
        public File(String name, Path path, ObjectAccess access, List<SourceRowSpan> spans) {
            this(name, path, access, spans, null);
        }
    }

    public RewriteOutput(
            List<InputFile> replaced, List<File> files, Encryption encryption, @Nullable MergeHints hints) {
        this(replaced, files, encryption, hints, List.of(), null, 0, List.of());
    }

    public RewriteOutput replacingCopies(List<InputFile> copies) {
        return new RewriteOutput(replaced, files, encryption, hints, copies, rejects, rejectedLines, columnNotes);
    }
}
