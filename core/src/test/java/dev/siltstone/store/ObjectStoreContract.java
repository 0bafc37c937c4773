package dev.siltstone.store;

import static dev.siltstone.store.Listing.Depth.ALL;
import static dev.siltstone.store.Listing.Depth.CHILDREN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.siltstone.Fanout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store promises. */
public abstract class ObjectStoreContract {
    protected static final String WRONG_ETAG = "\"00000000000000000000000000000000\"";
    private static final int RACERS = 8;

    protected ObjectStore store;
    protected Location folder;

    @TempDir
    protected Path scratch;

    protected abstract ObjectStore newStore();

    /** A folder that holds nothing. */
    protected abstract Location newFolder();

    protected boolean checksTheTargetOfACopy() {
        return true;
    }

    protected boolean checksETagsInABatch() {
        return true;
    }

    @BeforeEach
    protected void start() {
        store = newStore();
        folder = newFolder();
    }

    protected ObjectVersion put(String name, String text) {
        return new ObjectVersion(
                folder.resolve(name), put(name, text, WriteCondition.NONE).orElseThrow());
    }

    protected Optional<String> put(String name, String text, WriteCondition condition) {
        return store.put(folder.resolve(name), new ObjectBody.Text(text), condition, Encryption.DEFAULT);
    }

    protected Optional<String> text(String name) {
        return store.read(folder.resolve(name)).map(TextObject::text);
    }

    protected Optional<String> copy(ObjectVersion source, String name) {
        return store.copy(source, folder.resolve(name), Encryption.DEFAULT, ObjectAccess.DEFAULT);
    }

    protected List<String> names() {
        return store.list(folder, ALL).objects().stream()
                .map(object -> folder.relativize(object.location()))
                .toList();
    }

    /** Names that need escaping in a URL, a header or XML. */
    private static List<String> oddNames() {
        return List.of(
                "a b",
                "a+b",
                "a%20b",
                "100%",
                "é日本😀",
                "<a>&\"'",
                "a=b?c#d",
                " edge ",
                "tab\tline\nreturn\r",
                "bell\u0007");
    }

    @Test
    protected void putListAndReadSpellOneETag() {
        ObjectVersion written = put("a", "héllo");

        assertThat(store.read(written.location())).contains(new TextObject("héllo", written.etag()));
        assertThat(store.files(folder)).singleElement().satisfies(object -> {
            assertThat(object.version()).isEqualTo(written);
            assertThat(object.size()).isEqualTo(6);
            assertThat(object.archived()).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3_000_000})
    protected void aFileIsStoredByteForByte(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        Path file = Files.write(scratch.resolve("body"), bytes);

        String etag = store.put(
                        folder.resolve("x/y"), new ObjectBody.File(file), WriteCondition.ABSENT, Encryption.DEFAULT)
                .orElseThrow();

        try (Download download = store.open(folder.resolve("x/y"), etag).orElseThrow()) {
            assertThat(download.bytes().readAllBytes()).isEqualTo(bytes);
        }
        assertThat(file).hasBinaryContent(bytes);
    }

    @Test
    protected void aRangeIsReadOnlyFromTheVersionThatWasNamed() {
        ObjectVersion old = put("a", "abcdef");
        assertThat(store.readRange(old, 2, 3).orElseThrow()).asString(UTF_8).isEqualTo("cde");
        put("a", "ghijklm");

        assertThat(store.readRange(old, 2, 3)).isEmpty();
    }

    @Test
    protected void whatIsMissingIsEmpty() {
        assertThat(text("none")).isEmpty();
        assertThat(store.open(folder.resolve("none"), WRONG_ETAG)).isEmpty();
        assertThat(store.access(folder.resolve("none"))).isEmpty();
        assertThat(store.list(folder.resolve("none/"), CHILDREN)).isEqualTo(new Listing(List.of(), List.of(), null));
    }

    @Test
    protected void anOverwrittenVersionCannotBeOpened() {
        ObjectVersion old = put("a", "one");
        put("a", "two");

        assertThat(store.open(old.location(), old.etag())).isEmpty();
    }

    @Test
    protected void aPutWhoseConditionIsFalseChangesNothing() {
        String first = put("a", "one", WriteCondition.ABSENT).orElseThrow();

        assertThat(put("a", "bad", WriteCondition.ABSENT)).isEmpty();
        assertThat(put("a", "two", new WriteCondition.Matches(first))).isPresent();
        assertThat(put("a", "bad", new WriteCondition.Matches(first))).isEmpty();
        assertThat(put("b", "bad", new WriteCondition.Matches(first))).isEmpty();
        assertThat(text("a")).contains("two");
        assertThat(names()).containsExactly("a");
    }

    @Test
    protected void aListingStopsAtSlashesOrGoesAllTheWayDown() {
        List.of("b/2", "a.x", "b/c/3", "a/1", "_lock", "b-1").forEach(name -> put(name, name));

        Listing children = store.list(folder, CHILDREN);
        assertThat(children.objects()).extracting(StoredObject::name).containsExactly("_lock", "a.x", "b-1");
        assertThat(children.folders()).containsExactly(folder.resolve("a/"), folder.resolve("b/"));
        assertThat(names()).containsExactly("_lock", "a.x", "a/1", "b-1", "b/2", "b/c/3");
        assertThat(store.list(folder, ALL).folders()).isEmpty();
    }

    @Test
    protected void aPrefixMayEndInsideAName() {
        List.of("2023-1", "2024-1", "2024-2/x").forEach(name -> put(name, name));

        Listing listing = store.list(folder.resolve("2024"), CHILDREN);
        assertThat(listing.objects()).extracting(StoredObject::name).containsExactly("2024-1");
        assertThat(listing.folders()).containsExactly(folder.resolve("2024-2/"));
        assertThat(store.list(folder.resolve("2024"), ALL).objects()).hasSize(2);
    }

    @Test
    protected void namesComeInTheOrderOfTheirBytes() {
        List.of("😀", "ｚ", "a", "Z").forEach(name -> put(name, name));

        assertThat(names()).containsExactly("Z", "a", "ｚ", "😀");
    }

    @Test
    protected void oddNamesSurviveListCopyAndDelete() {
        for (String name : oddNames()) {
            assertThat(copy(put(name + "/" + name, name), name + "/copy" + name))
                    .isPresent();

            assertThat(text(name + "/copy" + name)).contains(name);
            assertThat(store.list(folder, CHILDREN).folders()).contains(folder.resolve(name + "/"));
            List<StoredObject> listed = store.files(folder.resolve(name + "/"));
            assertThat(listed).extracting(StoredObject::name).containsExactlyInAnyOrder(name, "copy" + name);
            assertThat(store.deleteAll(
                            listed.stream().map(StoredObject::version).toList()))
                    .isEmpty();
            assertThat(names()).isEmpty();
        }
    }

    @Test
    protected void aCopyOutlivesItsSource() {
        ObjectVersion source = put("staged/a", "rows");
        ObjectAccess access = store.access(put("input", "rows").location()).orElseThrow();

        String etag = store.copy(source, folder.resolve("b"), Encryption.DEFAULT, access)
                .orElseThrow();
        store.delete(source);

        assertThat(store.read(folder.resolve("b"))).contains(new TextObject("rows", etag));
        assertThat(store.access(folder.resolve("b"))).contains(access);
    }

    @Test
    protected void manyObjectsArePutAndCopiedAsEachWouldBe() throws IOException {
        Fanout requests = Fanout.ofThreads(4);
        ObjectAccess access = store.access(put("input", "rows").location()).orElseThrow();
        List<ObjectStore.NewObject> objects = List.of(
                new ObjectStore.NewObject(
                        folder.resolve("staged/0"),
                        new ObjectBody.File(Files.writeString(scratch.resolve("rows"), "one")),
                        Encryption.DEFAULT),
                new ObjectStore.NewObject(folder.resolve("staged/1"), new ObjectBody.Text("two"), Encryption.DEFAULT),
                new ObjectStore.NewObject(
                        folder.resolve("staged/2"), new ObjectBody.Text("three"), Encryption.DEFAULT));

        List<String> etags = store.putAll(objects, requests);
        List<ObjectVersion> staged = store.files(folder.resolve("staged/")).stream()
                .map(StoredObject::version)
                .toList();
        store.delete(staged.get(2));
        List<Optional<String>> copied = store.copyAll(
                staged.stream()
                        .map(source -> new ObjectStore.Copy(
                                source, folder.resolve(source.location().name()), Encryption.DEFAULT, access))
                        .toList(),
                requests);
        store.deleteAll(staged.subList(0, 2));

        assertThat(staged).extracting(ObjectVersion::etag).isEqualTo(etags);
        assertThat(store.read(folder.resolve("0")))
                .contains(new TextObject("one", copied.get(0).orElseThrow()));
        assertThat(store.read(folder.resolve("1")))
                .contains(new TextObject("two", copied.get(1).orElseThrow()));
        assertThat(copied.get(2)).isEmpty();
        assertThat(names()).containsExactly("0", "1", "input");
        assertThat(store.access(folder.resolve("0"))).contains(access);
    }

    @Test
    protected void aChangedOrDeletedSourceIsNotCopied() {
        ObjectVersion old = put("a", "one");
        ObjectVersion current = put("a", "two");
        assertThat(copy(old, "b")).isEmpty();

        store.delete(current);
        assertThat(copy(current, "b")).isEmpty();
        assertThat(names()).isEmpty();
    }

    @Test
    protected void aCopyNeverOverwrites() {
        assumeTrue(checksTheTargetOfACopy(), "This stand-in for S3 ignores If-None-Match on a copy");
        put("b", "mine");

        assertThat(copy(put("a", "rows"), "b")).isEmpty();
        assertThat(text("b")).contains("mine");
    }

    @Test
    protected void aDeleteTakesOnlyItsVersion() {
        ObjectVersion version = put("a", "one");
        ObjectVersion wrong = new ObjectVersion(version.location(), WRONG_ETAG);

        assertThat(store.delete(wrong)).isFalse();
        assertThat(text("a")).contains("one");
        assertThat(store.delete(version)).isTrue();
        assertThat(store.delete(wrong)).isTrue();
        assertThat(names()).isEmpty();
    }

    @Test
    protected void aBatchDeleteGivesBackWhatChanged() {
        assumeTrue(checksETagsInABatch(), "This stand-in for S3 ignores the ETags in a batch delete");
        ObjectVersion changed = put("b", "one");
        put("b", "two");

        assertThat(store.deleteAll(
                        List.of(put("a", "one"), changed, new ObjectVersion(folder.resolve("c"), WRONG_ETAG))))
                .containsExactly(changed);
        assertThat(store.deleteAll(List.of())).isEmpty();
        assertThat(names()).containsExactly("b");
    }

    @Test
    protected void oneOfManyCreatorsWins() throws Exception {
        for (int round = 0; round < 5; round++) {
            String name = "race" + round;
            assertOneWins(name, racer -> put(name, "racer" + racer, WriteCondition.ABSENT));
        }
    }

    @Test
    protected void oneOfManyReplacersWins() throws Exception {
        for (int round = 0; round < 5; round++) {
            WriteCondition unchanged =
                    new WriteCondition.Matches(put("race", "start" + round).etag());
            assertOneWins("race", racer -> put("race", "racer" + racer, unchanged));
        }
    }

    private void assertOneWins(String name, IntFunction<Optional<String>> write) throws Exception {
        CyclicBarrier start = new CyclicBarrier(RACERS);
        List<Callable<Optional<TextObject>>> racers = IntStream.range(0, RACERS)
                .<Callable<Optional<TextObject>>>mapToObj(racer -> () -> {
                    start.await();
                    return write.apply(racer).map(etag -> new TextObject("racer" + racer, etag));
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(RACERS);
        List<TextObject> winners = new ArrayList<>();
        try {
            for (Future<Optional<TextObject>> result : threads.invokeAll(racers)) {
                result.get().ifPresent(winners::add);
            }
        } finally {
            threads.shutdown();
        }
        assertThat(winners).containsExactly(store.read(folder.resolve(name)).orElseThrow());
    }
}
