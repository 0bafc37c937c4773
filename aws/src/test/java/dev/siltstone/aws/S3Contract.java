package dev.siltstone.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.store.Download;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectStoreContract;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.WriteCondition;
import dev.siltstone.store.local.LocalStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

/** The store's contract, and what S3 adds to it, on any stand-in. */
abstract class S3Contract extends ObjectStoreContract {
    abstract S3Service service();

    @Override
    protected ObjectStore newStore() {
        return service().store();
    }

    @Override
    protected Location newFolder() {
        return service().newBucket().resolve("table/");
    }

    @Test
    void aFoldersMarkerIsNotListed() {
        for (String marker : List.of("table/", "table/day/")) {
            service()
                    .client()
                    .putObject(request -> request.bucket(folder.bucket()).key(marker), RequestBody.empty());
        }

        assertThat(names()).isEmpty();
        assertThat(store.list(folder, Listing.Depth.CHILDREN))
                .isEqualTo(new Listing(List.of(), List.of(folder.resolve("day/")), null))
                .isEqualTo(store.list(folder, Listing.Depth.TREE));
    }

    @Test
    void aListingGoesOnPastAThousandKeysAndABatchDeletesAsMany() {
        List<ObjectVersion> written = Fanout.ofThreads(64)
                .map(IntStream.rangeClosed(1000, 2000).boxed().toList(), number -> put("é +%" + number, "x"));

        assertThat(store.files(folder).stream().map(StoredObject::version)).containsExactlyElementsOf(written);
        assertThat(store.deleteAll(written.subList(0, ObjectStore.DELETE_LIMIT)))
                .isEmpty();
        assertThat(names()).containsExactly("é +%2000");
    }

    @Test
    void aCopyKeepsPlainServerSideEncryption() {
        Encryption plain = new Encryption("AES256", null, false);

        store.copy(put("a", "rows"), folder.resolve("b"), plain, ObjectAccess.DEFAULT);

        assertThat(encryptionOf("b")).isEqualTo(plain);
        assertThat(store.access(folder.resolve("b"))).contains(ObjectAccess.DEFAULT);
    }

    @Test
    void aLocalFileIsCopiedInUntilItIsDeleted() {
        ObjectStore disk = new LocalStore();
        Location staged = Location.folder(scratch).resolve("staged");
        ObjectVersion source = new ObjectVersion(
                staged, disk.write(staged, 1, WriteCondition.ABSENT).orElseThrow());

        assertThat(copy(source, "a")).isPresent();
        assertThat(copy(source, "a")).isEmpty();
        disk.delete(source);
        assertThat(copy(source, "b")).isEmpty();
        assertThat(names()).containsExactly("a");
        assertThat(text("a")).contains("1");
    }

    @Test
    void aMissingBucketIsNotAMissingKey() {
        Location nowhere = Location.s3("no-such-bucket", "a");

        assertThatThrownBy(() -> store.read(nowhere)).hasMessageContaining("there is no bucket no-such-bucket");
        assertThatThrownBy(() -> store.files(nowhere)).hasMessageContaining("there is no bucket no-such-bucket");
    }

    Encryption encryptionOf(String name) {
        try (Download download = store.open(folder.resolve(name), null).orElseThrow()) {
            return download.encryption();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
