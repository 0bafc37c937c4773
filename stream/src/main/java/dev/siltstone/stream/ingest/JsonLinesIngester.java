package dev.siltstone.stream.ingest;

import dev.siltstone.Fanout;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.stream.ingest.MessageRouter.RoutedLine;
import dev.siltstone.stream.jsonl.InputLine;
import dev.siltstone.stream.jsonl.LineReader;
import dev.siltstone.stream.jsonl.MessageReader;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Reads messages from one input stream, and writes them to the landing area in batches. Not thread-safe. */
public final class JsonLinesIngester {
    private static final long MAX_BATCH_CHARS = 32 << 20;

    private final InstantSource clock;
    private final IngestLimits limits;
    private final boolean base64;
    private final MessageRouter router;
    private final LandingFolderWriter writer;
    private final IngestCounter counter = new IngestCounter();
    private final List<OutputLine> batch = new ArrayList<>();
    private long batchChars;
    private long lastLineRead;
    private long lastLineWritten;

    public JsonLinesIngester(
            ObjectStore store,
            Fanout requests,
            InstantSource clock,
            RandomGenerator random,
            RoutingConfig route,
            IngestLimits limits) {
        this.clock = clock;
        this.limits = limits;
        this.base64 = route.base64();
        this.router = new MessageRouter(store, route);
        this.writer = new LandingFolderWriter(store, requests, random, limits.fileSize());
    }

    /** Returns once the input has ended and all of it is written. */
    public IngestResult ingest(InputStream input, String origin) throws IOException {
        if (base64) {
            LineReader reader = new LineReader(input);
            for (InputLine line; (line = reader.next()) != null; ) {
                add(origin, line, line.number());
            }
        } else {
            MessageReader reader = MessageReader.ofLiveStream(input);
            for (InputLine message; (message = reader.next()) != null; ) {
                add(origin, message, reader.completeLines());
            }
        }
        flush();
        return counter.result();
    }

    private void add(String origin, InputLine line, long completeLines) {
        for (RoutedLine routed : router.routeLine(new ReceivedInput(origin, line, clock.instant(), null))) {
            counter.count(routed);
            batch.add(routed.output());
            batchChars += routed.output().text().length();
        }
        lastLineRead = completeLines;
        if (batch.size() >= limits.batchCount() || batchChars >= MAX_BATCH_CHARS) {
            flush();
        }
    }

    /** Writes the batch if it has waited long enough. The input stream calls this while it blocks {@link #ingest}. */
    public void flushIfDue() {
        if (!batch.isEmpty() && !clock.instant().isBefore(batch.get(0).arrival().plus(limits.batchTime()))) {
            flush();
        }
    }

    /** Every input line up to this number is stored. */
    public long lastLineWritten() {
        return lastLineWritten;
    }

    private void flush() {
        writer.write(batch);
        batch.clear();
        if (batchChars >= MAX_BATCH_CHARS / 2) {
            // A large batch has outlived the young generation. The JVM would grow its heap sooner than look for it,
            // and with next to nothing alive this takes milliseconds.
            System.gc();
        }
        batchChars = 0;
        lastLineWritten = lastLineRead;
    }
}
