package dev.siltstone.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.journal.Batch;
import dev.siltstone.journal.BatchFiles;
import dev.siltstone.journal.BatchIntent;
import dev.siltstone.journal.BatchPhase;
import dev.siltstone.journal.Fence;
import dev.siltstone.journal.InputFile;
import dev.siltstone.journal.JournalWriter;
import dev.siltstone.journal.OutputFile;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectBody;
import dev.siltstone.store.Sha256;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.WriteCondition;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/** Holds outputs in the state location until the swap, under names that are unique to the attempt. */
public final class OutputStaging {
    private static final Pattern NAME = Pattern.compile("(\\d+)-[0-9a-f]{16}-\\d+");

    private final JournalWriter writer;
    private final WorkerEnvironment environment;
    private final Batch batch;

    public OutputStaging(JournalWriter writer, Batch batch) {
        this.writer = writer;
        this.environment = writer.environment();
        this.batch = batch;
    }

    /** The number of the batch that staged a file, if one did. */
    public static Optional<String> batchOf(StoredObject file) {
        return Optional.of(NAME.matcher(file.name())).filter(Matcher::matches).map(name -> name.group(1));
    }

    /** Stages the files, and moves the batch to {@code merged}. If another attempt did so first, ours are deleted. */
    public Batch stage(RewriteOutput output) {
        Path rejects = output.rejects();
        if (rejects != null) {
            // The rejected lines must be safe before their only other place can be deleted.
            environment
                    .store()
                    .put(
                            batch.rejects(),
                            new ObjectBody.File(rejects),
                            WriteCondition.NONE,
                            output.encryption().elsewhere());
        }
        // The fences share one staged file, which is stored beside the outputs.
        List<Location> fences = fenceLocations(output);
        int parts = output.files().size();
        List<OutputFile> staged = environment
                .requests()
                .map(
                        IntStream.range(0, fences.isEmpty() ? parts : parts + 1)
                                .boxed()
                                .toList(),
                        part -> part < parts
                                ? stage(output.files().get(part), part, output)
                                : stageFence(fences.get(0), output));
        BatchFiles contents = batch.contents()
                .replacing(output.replaced(), output.staleCopies(), output.hints(), output.rejectedLines())
                .withOutputs(
                        staged.subList(0, parts),
                        fences.stream()
                                .map(fence -> new Fence(
                                        fence.parent(), staged.get(parts).named(fence.name())))
                                .toList());
        Batch merged = writer.advance(batch, BatchPhase.MERGED, contents);
        if (!writer.wrote(merged, BatchPhase.MERGED)) {
            delete(environment, batch, contents.staged());
        }
        return merged;
    }

    /** Deleting a staged file stops a stale publisher: its copy fails. */
    static void delete(WorkerEnvironment environment, Batch batch, List<OutputFile> outputs) {
        BulkDelete.of(
                environment, outputs.stream().map(batch::staged).distinct().toList());
    }

    /** The checksum files' parts follow the outputs' and the fence's. */
    private OutputFile stage(RewriteOutput.File file, int part, RewriteOutput output) {
        RewriteOutput.File checksumFile = file.checksumFile();
        Path path = file.path();
        return new OutputFile(
                file.name(),
                put(part, new ObjectBody.File(path), path.toFile().length(), Sha256.of(path), output.encryption()),
                encryptionInFolder(output),
                file.access(),
                file.spans(),
                null,
                checksumFile == null ? null : stage(checksumFile, output.files().size() + 1 + part, output));
    }

    private Encryption encryptionInFolder(RewriteOutput output) {
        BatchIntent intent = batch.intent();
        boolean fromAnotherPlace = intent.keepsInputs() || intent.isLanding(intent.source());
        return fromAnotherPlace ? output.encryption().elsewhere() : output.encryption();
    }

    private List<Location> fenceLocations(RewriteOutput output) {
        // Files that are copied as they are replace nothing, and need not be Parquet.
        if (output.files().stream().allMatch(file -> file.spans().isEmpty())) {
            return List.of();
        }
        List<InputFile> replaced = batch.intent().keepsInputs() ? output.staleCopies() : output.replaced();
        return Fence.locations(
                batch.intent(),
                batch.id(),
                replaced.stream().map(InputFile::name).toList(),
                output.files().stream().map(RewriteOutput.File::name).toList());
    }

    /** It is written as the first output is, so it passes the same bucket policy. */
    private OutputFile stageFence(Location fence, RewriteOutput output) {
        String text = Fence.text(batch);
        byte[] bytes = text.getBytes(UTF_8);
        OutputFile.Staged staged = put(
                output.files().size(),
                new ObjectBody.Text(text),
                bytes.length,
                DigestUtils.sha256Hex(bytes),
                output.encryption());
        return new OutputFile(
                fence.name(),
                staged,
                encryptionInFolder(output),
                output.files().get(0).access(),
                List.of(),
                null,
                null);
    }

    private OutputFile.Staged put(int part, ObjectBody body, long size, String sha256, Encryption encryption) {
        String name = batch.id() + "-" + writer.id() + "-" + part;
        String etag = environment
                .store()
                .put(batch.state().staging().resolve(name), body, WriteCondition.NONE, encryption.elsewhere())
                .orElseThrow();
        return new OutputFile.Staged(name, etag, size, sha256);
    }
}
