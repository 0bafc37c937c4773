package dev.siltstone.backup;

import static dev.siltstone.testing.TestLake.FOLDER;
import static dev.siltstone.testing.TestLake.SETTINGS;
import static dev.siltstone.testing.TestLake.STATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.batch.JobProgress;
import dev.siltstone.journal.Batch;
import dev.siltstone.journal.JournalReader;
import dev.siltstone.store.Download;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.TestLake;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An archive that is large enough to have its effort chosen, and to be decompressed on another thread. */
class LargeArchiveTest {
    @TempDir
    Path scratch;

    private final ByteArrayOutputStream originals = new ByteArrayOutputStream();
    private TestLake lake;
    private Batch batch;
    private byte[] archive;

    @BeforeEach
    void backUp() {
        lake = new TestLake(scratch);
        Random random = new Random(1);
        for (int file = 1; file <= 6; file++) {
            byte[] bytes = new byte[6 << 20];
            random.nextBytes(bytes);
            originals.writeBytes(bytes);
            lake.store.put(FOLDER.resolve(TestLake.name(file)), bytes);
        }
        JobProgress backedUp = lake.runner(lake.store, "run").runner().step(lake.job(SETTINGS), JobProgress.START);
        batch = new JournalReader(lake.store, STATE).require(backedUp.journal());
        archive = lake.store.bytes(batch.archive());
    }

    @Test
    void itGivesTheOriginalsBack() throws IOException {
        ArchiveReader.unpack(lake.store, batch, scratch.resolve("inputs"));

        assertThat(Arrays.mismatch(Files.readAllBytes(scratch.resolve("inputs")), originals.toByteArray()))
                .isEqualTo(-1);
    }

    @Test
    void theLossOfItsLastByteIsFound() {
        lake.store.put(batch.archive(), Arrays.copyOf(archive, archive.length - 1));

        assertThatThrownBy(() -> ArchiveReader.forEach(lake.store, batch, scratch.resolve("input"), input -> {}))
                .isInstanceOf(ArchiveReader.DamagedArchiveException.class);
    }

    @Test
    void aDownloadThatBreaksIsNotTakenForDamage() {
        StoreException broken = InterceptedStore.failure(StoreException.Kind.OUTCOME_UNKNOWN, batch.archive());
        InputStream half =
                new SequenceInputStream(new ByteArrayInputStream(archive, 0, archive.length / 2), new InputStream() {
                    @Override
                    public int read() {
                        throw broken;
                    }

                    @Override
                    public int read(byte[] into, int offset, int length) {
                        throw broken;
                    }
                });
        Download whole = lake.store.open(batch.archive(), null).orElseThrow();
        ObjectStore store = new InterceptedStore(
                lake.store,
                (verb, location, call) ->
                        Optional.of(new Download(half, whole.etag(), whole.encryption(), whole.protection())));

        assertThatThrownBy(() -> ArchiveReader.unpack(store, batch, scratch.resolve("inputs")))
                .isSameAs(broken);
    }
}
