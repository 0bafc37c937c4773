package dev.siltstone.stream.ingest;

import static dev.siltstone.stream.ingest.LandingFixture.DAY;
import static dev.siltstone.stream.ingest.LandingFixture.LANDING;
import static dev.siltstone.stream.ingest.LandingFixture.ROUTE;
import static dev.siltstone.stream.ingest.LandingFixture.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.local.LocalStore;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.InterceptedStore.Verb;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JsonLinesIngesterTest {
    private final LandingFixture fixture = new LandingFixture();
    private final Random random = new Random(1);
    private ObjectStore store = fixture.store;
    private RoutingConfig route = ROUTE;
    private IngestLimits limits = IngestLimits.DEFAULT;

    @Test
    void messagesAreFlattenedIntoTheFileOfTheirKeyAndDayWhichLaterRunsExtend() {
        route = LandingFixture.route("Ship.MMSI", "meta_TIME", false);
        String line = "{\"ship\":{\"mmsi\":%d},\"meta\":{\"time\":%d},\"x\":1.50}";

        ingest("\uFEFF" + line.formatted(7, 1709681400) + "\r\n\r\n" + line.formatted(8, 1709681400));
        ingest(line.formatted(7, 1709681401) + "\n" + line.formatted(7, 1709781400));

        assertThat(fixture.files(LANDING))
                .extracting(file -> LANDING.relativize(file.location()).split("-", 2)[0])
                .containsExactly("2024/03/05/7", "2024/03/05/8", "2024/03/07/7");
        assertThat(store.read(fixture.files(DAY).get(0).location())
                        .orElseThrow()
                        .text()
                        .lines()
                        .map(String::strip))
                .containsExactly(
                        "{\"ship_mmsi\":7,\"meta_time\":1709681400,\"x\":1.50}",
                        "{\"ship_mmsi\":7,\"meta_time\":1709681401,\"x\":1.50}");
    }

    @Test
    void messagesMayBeConcatenatedIndentedOrInAnArray() {
        IngestResult result = ingest(message(1, 1) + message(1, 2) + "\n"
                + message(1, 3).replace(",", ",\r  ") + "[" + message(1, 4) + "," + message(1, 5) + "]");

        assertThat(fixture.numbers(DAY)).containsExactly(1, 2, 3, 4, 5);
        assertThat(result.rejected()).isZero();
    }

    @Test
    void aFieldKeepsItsFlatNameInLaterRuns() {
        route = LandingFixture.route("k", null, false);

        ingest("{\"k\":1,\"s\":1,\"S\":2,\"a\":{\"b\":3},\"a_b\":4,\"r\":5,\"r\":6}");
        ingest("{\"k\":1,\"S\":2,\"a\":{\"b\":3},\"a_b_2\":7}");

        assertThat(fixture.lines(LANDING))
                .map(Object::toString)
                .containsExactly(
                        "{\"k\":1,\"s\":1,\"S\":2,\"a_b_2\":3,\"a_b\":4,\"r\":5,\"r_2\":6}",
                        "{\"k\":1,\"S\":2,\"a_b_2\":3,\"a_b_2_2\":7}");
    }

    @Test
    void writersThatRaceForAFlatNameAgreeOnWhoHasIt() {
        route = LandingFixture.route("k", null, false);
        AtomicInteger puts = new AtomicInteger();
        store = new InterceptedStore(fixture.store, (verb, location, call) -> {
            if (verb == Verb.PUT && puts.getAndIncrement() == 0) {
                ingest("{\"k\":1,\"a\":{\"b\":1}}");
            }
            return call.get();
        });

        ingest("{\"k\":1,\"a_b\":2}");

        assertThat(fixture.lines(LANDING))
                .map(Object::toString)
                .containsExactly("{\"k\":1,\"a_b\":1}", "{\"k\":1,\"a_b_2\":2}");
    }

    @Test
    void theFieldNamesStopGrowingAndLaterFieldsStayApart() {
        route = LandingFixture.route("k", null, false);
        ingest(IntStream.range(0, 200)
                .mapToObj(n -> "{\"k\":1,\"" + "x".repeat(900) + n + "\":1}")
                .collect(Collectors.joining("\n")));

        ingest("{\"k\":1,\"a_b\":1}\n{\"k\":1,\"a\":{\"b\":2}}");
        ingest("{\"k\":1,\"a\":{\"b\":2}}");

        List<JsonNode> lines = fixture.lines(LANDING);
        assertThat(lines.get(202)).isEqualTo(lines.get(201));
        assertThat(lines.get(200).propertyNames())
                .doesNotContain(List.copyOf(lines.get(201).propertyNames()).get(1));
        assertThat(fixture.store.files(LANDING.resolve(ShardCheckpoint.CHECKPOINT_FOLDER)))
                .singleElement()
                .matches(file -> file.size() < FlatNames.MAX_CHARS + 4000);
    }

    @Test
    void everyMessageKeyGetsASafeFileOfItsOwn() {
        List<String> keys = List.of(
                "",
                " ",
                "..",
                "../../etc",
                "a/b",
                "a-b",
                "a_b",
                "A_b",
                "_hidden",
                ".dot",
                "LOAD1",
                "Åland",
                "船",
                "舟",
                "a\\u0000b",
                "\\ud800",
                "\\ud801",
                "x".repeat(5000),
                "x".repeat(5001),
                "-rf",
                "1.0",
                "1");
        String input = keys.stream().map(key -> message('"' + key + '"', 0)).collect(Collectors.joining("\n"));

        ingest(input);
        ingest(input);

        assertThat(fixture.store.files(DAY))
                .extracting(StoredObject::name)
                .hasSameSizeAs(keys)
                .allMatch(name -> name.matches("[a-z0-9][a-z0-9_.-]{0,80}-\\d{8}T\\d{9}-[0-9a-f]{12}\\.jsonl"))
                .anyMatch(name -> name.startsWith("aland."));
        assertThat(fixture.lines(DAY)).hasSize(2 * keys.size());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secret",
                "[\"secret\"]",
                "{\"mmsi\":\"secret\"",
                "{\"at\":1,\"x\":\"secret\"}",
                "{\"mmsi\":null,\"at\":1}",
                "{\"mmsi\":[\"secret\"],\"at\":1}",
                "{\"mmsi\":1}",
                "{\"mmsi\":1,\"at\":\"secret\"}",
                "{\"mmsi\":1,\"at\":\"0001-01-01T00:00:00Z\"}",
                "{\"mmsi\":",
                "{\"mmsi\":1,\"at\":1,\"list\":[",
                "{\"mmsi\":1,\"at\":1} secret"
            })
    void anUnusableLineIsKeptAsARejectAndTheRestGoOn(String line) {
        IngestResult result = ingest(message(1, 1) + "\n\n" + line + "\n" + message(1, 2));

        assertThat(fixture.numbers(DAY)).containsExactly(1, 2);
        assertThat(result.rejected()).isEqualTo(1);
        assertThat(result.firstReject()).startsWith("line 3 of test: ").doesNotContain("secret");
        assertThat(fixture.lines(ROUTE.rejectsFolder().resolve("2024/03/07/")))
                .singleElement()
                .satisfies(reject -> assertThat(reject.valueStream().map(value -> value.asString()))
                        .contains("test", "3", line));
    }

    @Test
    void base64MayHoldAPrettyPrintedMessageAndWithoutATimeTheDayIsThatOfArrival() {
        route = LandingFixture.route("mmsi", null, true);
        byte[] pretty = "{\n  \"mmsi\": \"???>>>\",\n  \"n\": 1\n}\n".getBytes(UTF_8);

        IngestResult result = ingest(Base64.getEncoder().encodeToString(pretty) + " \r\n"
                + Base64.getUrlEncoder().withoutPadding().encodeToString(pretty) + "\n" + message(1, 2));

        assertThat(fixture.numbers(LANDING.resolve("2024/03/07/"))).containsExactly(1, 1);
        assertThat(result.firstReject()).contains("line 3", "base64");
    }

    @Test
    void pastTheSizeLimitANewFileStartsAndNamesKeepTheOrder() {
        limits = limits.withFileSize("300").withBatchCount("3");

        ingest(messages(1, 40));

        assertThat(fixture.files(DAY)).hasSizeBetween(7, 11).allMatch(file -> file.size() <= 300);
        assertThat(fixture.numbers(DAY)).hasSize(40).isSorted();
    }

    @Test
    void aRunReadsTheFieldNamesAndABatchCostsOneListingAndForEachKeyOneReadAndOnePut() {
        ingest(messages(10, 100));
        List<Verb> calls = new ArrayList<>();
        store = new InterceptedStore(fixture.store, (verb, location, call) -> {
            calls.add(verb);
            return call.get();
        });

        ingest(messages(10, 100));

        assertThat(calls.stream().collect(Collectors.groupingBy(verb -> verb, Collectors.counting())))
                .isEqualTo(Map.of(Verb.LIST, 1L, Verb.OPEN, 11L, Verb.PUT, 10L));
    }

    @Test
    void aFileThatARollUpDeletesMeanwhileIsNeverMadeAgain() {
        ingest(message(1, 1));
        Location old = fixture.files(DAY).get(0).location();
        store = new InterceptedStore(fixture.store, (verb, location, call) -> {
            if (verb == Verb.PUT) {
                fixture.store.remove(old);
            }
            return call.get();
        });

        ingest(message(1, 1));

        assertThat(fixture.files(DAY))
                .extracting(StoredObject::location)
                .hasSize(1)
                .doesNotContain(old);
        assertThat(fixture.numbers(DAY)).containsExactly(1);
    }

    @Test
    void aTruncatedOrCorruptFileIsNotAppendedTo() {
        ingest(messages(2, 2));
        List<StoredObject> files = fixture.files(DAY);
        fixture.store.put(files.get(0).location(), new byte[] {'{'});
        fixture.store.put(files.get(1).location(), new byte[] {-1, '\n'});

        ingest(messages(2, 2));

        assertThat(fixture.files(DAY)).extracting(StoredObject::size).hasSize(4).contains(1L, 2L);
    }

    /** The writers send identical messages, so that only the nonce tells whose lines a file has. */
    @Test
    void racingWritersWithLostRequestsAndRepliesLandEachLineOnce() {
        for (int seed = 0; seed < 300; seed++) {
            LandingFixture shared = new LandingFixture();
            Random faultRandom = new Random(seed);
            AtomicInteger writers = new AtomicInteger();
            AtomicInteger faults = new AtomicInteger();
            limits = limits.withFileSize(seed % 2 == 0 ? "400" : "1MiB").withBatchCount("4");
            store = new InterceptedStore(shared.store, (verb, location, call) -> {
                if (faultRandom.nextInt(5) == 0 && writers.getAndIncrement() < 4) {
                    ingest(messages(2, 8));
                }
                int fault = verb == Verb.LIST || faults.incrementAndGet() % 5 == 0 ? -1 : faultRandom.nextInt(10);
                if (fault == 1 || fault == 2) {
                    var unused = call.get();
                }
                if (fault == 0 || fault == 1) {
                    throw InterceptedStore.failure(StoreException.Kind.OUTCOME_UNKNOWN, location);
                }
                return call.get();
            });

            ingest(messages(2, 8));

            assertThat(shared.numbers(DAY).stream().collect(Collectors.groupingBy(n -> n, Collectors.counting())))
                    .as("seed %d", seed)
                    .hasSize(8)
                    .allSatisfy((number, count) -> assertThat(count).isEqualTo(1 + Math.min(4, writers.get())));
        }
    }

    @Test
    void threadsThatRaceOnALocalFolderLoseNothing(@TempDir Path folder) {
        store = new LocalStore();
        route = new RoutingConfig(Location.folder(folder), "mmsi", null, false, "uuuu/MM/", ZoneOffset.UTC);
        limits = limits.withBatchCount("2");

        Fanout.ofThreads(4).forEach(List.of(1, 2, 3, 4), writer -> ingest(messages(1, 20)));

        assertThat(store.files(route.landing().resolve("2024/03/")).stream()
                        .flatMap(file ->
                                store.read(file.location()).orElseThrow().text().lines()))
                .hasSize(80);
    }

    private static String messages(int keys, int count) {
        return IntStream.range(0, count).mapToObj(n -> message(n % keys, n)).collect(Collectors.joining("\n"));
    }

    private IngestResult ingest(String input) {
        try {
            return new JsonLinesIngester(store, Fanout.SERIAL, fixture.clock, random, route, limits)
                    .ingest(new ByteArrayInputStream(input.getBytes(UTF_8)), "test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
