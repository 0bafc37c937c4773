package dev.siltstone.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.store.local.LocalStore;
import dev.siltstone.store.local.RoutingStore;
import dev.siltstone.testing.MemoryStore;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class RoutingStoreTest extends ObjectStoreContract {
    @Override
    protected ObjectStore newStore() {
        return new RoutingStore(new LocalStore(), Map.of("s3", MemoryStore::new));
    }

    @Override
    protected Location newFolder() {
        return Location.s3("lake", "table/");
    }

    @Test
    void localCallsNeverMakeTheS3Store() {
        store = new RoutingStore(new LocalStore(), Map.of("s3", () -> {
            throw new AssertionError("S3 was asked for");
        }));
        folder = Location.folder(scratch);

        copy(put("a", "rows"), "b");
        store.deleteAll(List.of(put("a", "other")));

        assertThat(names()).containsExactly("b");
    }

    @Test
    void aLocalFileIsCopiedToS3WithItsTagsAndKey() {
        Location staged = Location.folder(scratch).resolve("staged");
        ObjectVersion source = new ObjectVersion(
                staged, store.write(staged, 1, WriteCondition.ABSENT).orElseThrow());
        ObjectAccess access = new ObjectAccess(Map.of("class", "secret"), List.of());
        Encryption key = new Encryption("aws:kms", "key", true);

        assertThat(copy(new ObjectVersion(staged, WRONG_ETAG), "a")).isEmpty();
        assertThat(store.copy(source, folder.resolve("a"), key, access)).isPresent();
        assertThat(text("a")).contains("1");
        assertThat(store.access(folder.resolve("a"))).contains(access);
        assertThat(store.open(folder.resolve("a"), null).map(Download::encryption))
                .contains(key);
    }

    @Test
    void anS3ObjectIsCopiedToAFreeLocalNameWithItsMode() throws IOException {
        ObjectVersion source = put("staged", "rows");
        folder = Location.folder(scratch);
        Files.setAttribute(put("input", "old").location().path(), "unix:mode", 0640);
        ObjectAccess access = store.access(folder.resolve("input")).orElseThrow();

        assertThat(copy(new ObjectVersion(source.location(), WRONG_ETAG), "a")).isEmpty();
        assertThat(copy(source, "input")).isEmpty();
        assertThat(store.copy(source, folder.resolve("a"), Encryption.DEFAULT, access))
                .isPresent();
        assertThat(text("a")).contains("rows");
        assertThat(store.access(folder.resolve("a"))).contains(access);
    }

    /** The defaults give the same results, so only a restore's time would show that one was missed. */
    @Test
    void theStoresInFrontOfTheLocalOnePassOnAllThatItImplements() {
        for (Class<?> front : List.of(RoutingStore.class, ObservedStore.class)) {
            assertThat(methodsOf(front)).as("%s", front).containsAll(methodsOf(LocalStore.class));
        }
    }

    private static List<String> methodsOf(Class<?> store) {
        List<String> declared =
                Stream.of(store.getDeclaredMethods()).map(Method::getName).toList();
        return Stream.of(ObjectStore.class.getMethods())
                .map(Method::getName)
                .filter(declared::contains)
                .toList();
    }
}
