package dev.siltstone.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.MergeHints;
import dev.siltstone.store.Encryption;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a batch. Each step adds to them.
 *
 * @param inputs what is in the archive; from {@code merged} on, only what the outputs replace
 * @param nextFile the file after the last input, which the outputs must sort before
 * @param encryption the inputs' encryption, which the archive and the outputs keep
 * @param staleCopies the earlier copies that the outputs replace, if the inputs are kept
 * @param hints what the folder's next plan needs to know
 * @param overwritten the inputs that were replaced after the last check, and so were not deleted
 * @param rejectedLines how many lines a roll-up set aside
 * @param fences none in a journal of format 1
 * @param deleteSingly whether the store honours ETags only in single deletes
 * @param archive as it was stored; absent in older journals
 * @param claim absent in older journals, and until the batch holds its locks
 */
public record BatchFiles(
        List<InputFile> inputs,
        @JsonProperty("follower") @Nullable String nextFile,
        Encryption encryption,
        List<OutputFile> outputs,
        @JsonProperty("retired") List<InputFile> staleCopies,
        @JsonProperty("memory") @Nullable MergeHints hints,
        List<String> overwritten,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long rejectedLines,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Fence> fences,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean deleteSingly,
        @Nullable Archive archive,
        @Nullable Claim claim,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<ColumnNote> columnNotes) {
    /** What a listing shows of an archive that nothing has changed. */
    public record Archive(long size, String etag) {}

    /**
     * The ETags of the batch's marker and locks, so that they can be recognised and deleted without being read.
     *
     * @param marker absent if the reply to its write was lost
     * @param locks in the order of {@link BatchIntent#folders}
     */
    public record Claim(@Nullable String marker, List<String> locks) {}

    public BatchFiles {
        Stream.of(
                        inputs.stream().map(InputFile::name),
                        staleCopies.stream().map(InputFile::name),
                        outputs.stream().map(OutputFile::name),
                        outputs.stream().map(output -> output.staged().name()),
                        OutputFile.checksumFilesOf(outputs).stream()
                                .map(file -> file.staged().name()),
                        fences.stream().map(fence -> fence.file().staged().name()))
                .flatMap(names -> names)
                .forEach(BatchFiles::requirePlainName);
    }

    public static BatchFiles none(boolean deleteSingly, @Nullable Claim claim) {
        return new BatchFiles(
                List.of(),
                null,
                Encryption.DEFAULT,
                List.of(),
                List.of(),
                null,
                List.of(),
                0,
                List.of(),
                deleteSingly,
                null,
                claim,
                List.of());
    }

    public BatchFiles backedUp(
            Archive stored, List<InputFile> archived, @Nullable String next, Encryption key, MergeHints known) {
        return new BatchFiles(
                archived,
                next,
                key,
                outputs,
                staleCopies,
                known,
                overwritten,
                0,
                fences,
                deleteSingly,
                stored,
                claim,
                columnNotes);
    }

    public BatchFiles replacing(
            List<InputFile> replaced,
            List<InputFile> copies,
            @Nullable MergeHints updated,
            long rejected,
            List<ColumnNote> notes) {
        return new BatchFiles(
                replaced,
                nextFile,
                encryption,
                outputs,
                copies,
                updated,
                overwritten,
                rejected,
                fences,
                deleteSingly,
                archive,
                claim,
                notes);
    }

    public BatchFiles withOutputs(List<OutputFile> files, List<Fence> around) {
        return new BatchFiles(
                inputs,
                nextFile,
                encryption,
                files,
                staleCopies,
                hints,
                overwritten,
                rejectedLines,
                around,
                deleteSingly,
                archive,
                claim,
                columnNotes);
    }

    public BatchFiles withOverwritten(List<String> names) {
        return new BatchFiles(
                inputs,
                nextFile,
                encryption,
                outputs,
                staleCopies,
                hints,
                names,
                rejectedLines,
                fences,
                deleteSingly,
                archive,
                claim,
                columnNotes);
    }

    /** With other versions of the files that it replaces, by name. */
    public BatchFiles withEtags(Map<String, String> etags) {
        UnaryOperator<List<InputFile>> change =
                files -> files.stream().map(file -> file.at(etags)).toList();
        return replacing(change.apply(inputs), change.apply(staleCopies), hints, rejectedLines, columnNotes);
    }

    /** What is copied from the staging folder. */
    public List<OutputFile> staged() {
        return Stream.of(
                        outputs.stream(),
                        OutputFile.checksumFilesOf(outputs).stream(),
                        fences.stream().map(Fence::file))
                .flatMap(files -> files)
                .toList();
    }

    /** Whatever a journal says, it cannot lead outside its own folders. */
    private static void requirePlainName(String name) {
        if (name.isEmpty() || name.contains("/") || FileNames.isHidden(name)) {
            throw new IllegalArgumentException("Not the name of a data file: " + name);
        }
    }
}
