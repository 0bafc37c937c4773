package dev.siltstone.stream.ingest;

import static dev.siltstone.stream.ingest.LandingFixture.DAY;
import static dev.siltstone.stream.ingest.LandingFixture.LANDING;
import static dev.siltstone.stream.ingest.LandingFixture.ROUTE;
import static dev.siltstone.stream.ingest.LandingFixture.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.InterceptedStore.Verb;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KinesisIngesterTest {
    private static final Location NEXT_DAY = LANDING.resolve("2024/03/06/");
    private static final Instant ARRIVAL = Instant.parse("2024-03-06T01:00:00Z");

    private final LandingFixture fixture = new LandingFixture();

    @Test
    void aBatchThatComesAgainAfterTheRollUpAddsNothing() {
        List<KinesisRecord> batch =
                List.of(record(0, 9, message(1, 1)), record(0, 10, message(1, 1)), record(1, 9, message(1, 1)));
        ingest(fixture.store, batch);
        assertThat(fixture.rollUp(DAY)).hasSize(3);

        assertThat(ingest(fixture.store, batch)).isEqualTo(new IngestResult(0, 0, 3, null));
        assertThat(fixture.files(LANDING)).isEmpty();
    }

    @Test
    void crashesRetriesWithOtherBoundariesAndRollUpsLeaveEachLineOnce() {
        for (int seed = 0; seed < 300; seed++) {
            LandingFixture landing = new LandingFixture();
            Random random = new Random(seed);
            List<JsonNode> rolledUp = new ArrayList<>();
            ObjectStore failing = new InterceptedStore(landing.store, (verb, location, call) -> {
                rolledUp.addAll(random.nextInt(10) == 0 ? landing.rollUp(DAY, NEXT_DAY) : List.of());
                int fault = random.nextInt(40);
                if (fault == 0) {
                    var unused = call.get();
                }
                if (fault <= 1) {
                    throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
                }
                return call.get();
            });
            int[] next = {0, 0};
            while (next[0] < 30 || next[1] < 30) {
                int shard = random.nextInt(2);
                int end = Math.min(30, next[shard] + 1 + random.nextInt(12));
                landing.now = landing.now.plusSeconds(random.nextInt(30));
                try {
                    ingest(
                            failing,
                            IntStream.range(next[shard], end)
                                    .mapToObj(n -> rejectOrTwoDays(shard, n))
                                    .toList());
                    // Lambda may miss a success and deliver the records again.
                    next[shard] = random.nextInt(4) == 0 ? next[shard] : end;
                } catch (StoreException expected) {
                    // The records come again.
                }
            }

            rolledUp.addAll(landing.rollUp(DAY, NEXT_DAY));
            assertThat(rolledUp)
                    .as("seed %d", seed)
                    .extracting(line -> line.path("n").asInt())
                    .hasSize(108)
                    .doesNotHaveDuplicates();
            assertThat(landing.lines(ROUTE.rejectsFolder())).as("seed %d", seed).hasSize(6);
            assertThat(landing.store.list(LANDING, Listing.Depth.ALL).objects())
                    .noneMatch(file -> file.name().startsWith(ShardCheckpoint.MARKER_PREFIX));
        }
    }

    @Test
    void aRecordHoldsLinesOrOnePrettyPrintedMessageThatIsNeverSplit() {
        String broken = "{\n\"list\": [\n" + message(1, 8) + "\n]";

        IngestResult result = ingest(
                fixture.store,
                List.of(
                        record(0, 1, "\uFEFF" + message(1, 1).replace(",", ",\r\n  ")),
                        record(0, 2, "oops\n" + message(1, 2) + "\n\n" + message(1, 3) + "\n"),
                        record(0, 3, broken),
                        record(0, 4, " \n")));

        assertThat(fixture.numbers(DAY)).containsExactly(1, 2, 3);
        assertThat(result.rejected()).isEqualTo(2);
        assertThat(fixture.lines(ROUTE.rejectsFolder()).get(1).valueStream().map(JsonNode::asString))
                .contains(broken);
    }

    @Test
    void messagesThatShareALineOfARecordEachGetAnIdOfTheirOwn() {
        ingest(fixture.store, List.of(record(0, 1, message(1, 1) + message(1, 2) + "[" + message(1, 3) + "]")));

        assertThat(fixture.numbers(DAY)).containsExactly(1, 2, 3);
        assertThat(fixture.lines(DAY))
                .extracting(line -> line.required("_siltstone_record"))
                .doesNotHaveDuplicates();
    }

    @Test
    void anAggregateIsUnpackedAndADamagedOneIsRejectedWhole() throws NoSuchAlgorithmException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.writeBytes(new byte[] {0x0A, 1, 'k'});
        for (int n = 1; n <= 2; n++) {
            byte[] data = ("\n" + message(1, n) + "\n").getBytes(UTF_8);
            body.writeBytes(new byte[] {0x1A, (byte) (data.length + 4), 0x08, 0, 0x1A, (byte) data.length});
            body.writeBytes(data);
        }
        byte[] valid = ByteBuffer.allocate(body.size() + 20)
                .putInt(0xF3899AC2)
                .put(body.toByteArray())
                .put(MessageDigest.getInstance("MD5").digest(body.toByteArray()))
                .array();

        IngestResult result = ingest(
                fixture.store,
                List.of(
                        new KinesisRecord("s/0", BigInteger.ONE, ARRIVAL, valid),
                        new KinesisRecord("s/0", BigInteger.TWO, ARRIVAL, Arrays.copyOf(valid, valid.length - 1))));

        assertThat(fixture.numbers(DAY)).containsExactly(1, 2);
        assertThat(result.rejected()).isEqualTo(1);
    }

    @Test
    void theMarkerTheCheckpointAndTheFieldNamesCostSixRequestsMore() {
        ingest(fixture.store, List.of(record(0, 1, message(1, 1))));
        List<Verb> calls = new ArrayList<>();

        ingest(
                new InterceptedStore(fixture.store, (verb, location, call) -> {
                    calls.add(verb);
                    return call.get();
                }),
                List.of(record(0, 2, message(1, 2))));

        assertThat(calls)
                .containsExactly(
                        Verb.OPEN,
                        Verb.OPEN,
                        Verb.PUT,
                        Verb.LIST,
                        Verb.OPEN,
                        Verb.PUT,
                        Verb.OPEN,
                        Verb.PUT,
                        Verb.DELETE);
    }

    /** Every tenth is a reject. The others have a line for each of two days. */
    private static KinesisRecord rejectOrTwoDays(int shard, int n) {
        int number = 1000 * shard + n;
        return record(
                shard,
                n,
                n % 10 == 3
                        ? "oops"
                        : message(n % 2, number) + "\n"
                                + message(1, number + 100).replace("-05T", "-06T"));
    }

    private static KinesisRecord record(int shard, int sequence, String data) {
        return new KinesisRecord(
                "stream/ais/shardId-" + shard, BigInteger.valueOf(sequence), ARRIVAL, data.getBytes(UTF_8));
    }

    private static IngestResult ingest(ObjectStore store, List<KinesisRecord> records) {
        return new KinesisIngester(store, Fanout.SERIAL, new Random(1), ROUTE, 400).ingest(records);
    }
}
