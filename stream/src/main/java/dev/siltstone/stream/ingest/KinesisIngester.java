package dev.siltstone.stream.ingest;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.siltstone.Fanout;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import dev.siltstone.stream.ingest.MessageRouter.RoutedLine;
import dev.siltstone.stream.jsonl.InputLine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Writes Kinesis records to the landing area exactly once, however often they are delivered. A shard's records must
 * come in order, and a retry must include every record that is not yet written, as Lambda's retries do.
 */
public final class KinesisIngester {
    private final ObjectStore store;
    private final RoutingConfig route;
    private final LandingFolderWriter writer;

    public KinesisIngester(
            ObjectStore store, Fanout requests, RandomGenerator random, RoutingConfig route, long fileSize) {
        this.store = store;
        this.route = route;
        this.writer = new LandingFolderWriter(store, requests, random, fileSize);
    }

    /** If this throws, some records may have been written, and all must be sent again. */
    public IngestResult ingest(List<KinesisRecord> records) {
        IngestCounter counter = new IngestCounter();
        records.stream()
                .collect(groupingBy(KinesisRecord::shard, TreeMap::new, toList()))
                .forEach(
                        (name, ofShard) -> ingest(new ShardCheckpoint(store, route.landing(), name), ofShard, counter));
        return counter.result();
    }

    private void ingest(ShardCheckpoint shard, List<KinesisRecord> records, IngestCounter counter) {
        BigInteger checkpoint = shard.read();
        BigInteger through = checkpoint;
        MessageRouter router = new MessageRouter(store, route);
        List<OutputLine> newLines = new ArrayList<>();
        // Includes the folders of repeated records, since the attempt that wrote them may have left its marker.
        Map<Location, BigInteger> lastByFolder = new TreeMap<>();
        Set<BigInteger> seen = new HashSet<>();
        for (KinesisRecord record : records) {
            List<RoutedLine> lines = route(router, record);
            lines.forEach(line -> lastByFolder.merge(line.output().folder(), record.sequence(), BigInteger::max));
            if (record.sequence().compareTo(checkpoint) <= 0 || !seen.add(record.sequence())) {
                counter.countRepeat();
                continue;
            }
            through = through.max(record.sequence());
            for (RoutedLine line : lines) {
                counter.count(line);
                newLines.add(line.output());
            }
        }
        Map<Location, List<OutputLine>> newLinesByFolder = LandingFolderWriter.byFolder(newLines);
        List<StoredObject> markers = new ArrayList<>();
        lastByFolder.forEach((folder, last) -> {
            List<OutputLine> folderLines = newLinesByFolder.getOrDefault(folder, List.of());
            if (!folderLines.isEmpty()) {
                shard.putMarker(folder, last);
            }
            List<StoredObject> listing = store.files(folder);
            List<StoredObject> ofShard = shard.markersIn(listing);
            writer.write(folderLines, listing, ShardCheckpoint.firstAttemptTime(ofShard));
            markers.addAll(ofShard);
        });
        shard.advanceTo(through);
        shard.deleteMarkers(markers, through);
    }

    private static List<RoutedLine> route(MessageRouter router, KinesisRecord record) {
        String origin = record.shard() + ":" + record.sequence();
        List<byte[]> parts = KplDeaggregator.deaggregate(record.data());
        return IntStream.range(0, parts.size())
                .mapToObj(i -> new ReceivedInput(
                        origin, new InputLine(1, 0, parts.get(i)), record.arrival(), origin + "#" + i))
                .flatMap(input -> router.routeRecord(input).stream())
                .toList();
    }
}
