package dev.siltstone.stream.jsonl;

import dev.siltstone.Fanout;
import dev.siltstone.format.SourceFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/** One scan of all source files. It infers the schema, writes the rejects, and caches the rows if they fit. */
final class JsonInputScan {
    /** A reason may include a field name, so the number of reasons is unbounded. */
    private static final int MAX_REASONS = 1000;

    final List<SourceLineCounts> lineCounts;
    final SchemaInferrer inferrer;

    final SchemaConstraints constraints;
    private final Fanout cores;
    private final Deque<ParsedBlock> cachedBlocks = new ArrayDeque<>();
    private final Map<String, Long> rejectsByReason = new TreeMap<>();
    private long cacheBytesLeft;

    JsonInputScan(
            List<SourceFile> sources,
            Map<String, Long> skipBytes,
            SchemaConstraints constraints,
            Fanout cores,
            long cacheBytesLeft) {
        lineCounts = sources.stream()
                .map(source -> new SourceLineCounts(source, skipBytes.getOrDefault(source.name(), 0L)))
                .toList();
        inferrer = new SchemaInferrer(constraints);
        this.constraints = constraints;
        this.cores = cores;
        this.cacheBytesLeft = cacheBytesLeft;
    }

    void read(Path rejects) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(rejects))) {
            parse(lineCounts, block -> {
                inferrer.add(block);
                for (ParsedBlock.SourceResult result : block.sourceResults()) {
                    lineCounts.get(result.sourceIndex()).add(result);
                    for (RejectedLine reject : result.rejects()) {
                        out.write(reject.toJsonLine());
                        if (rejectsByReason.size() < MAX_REASONS || rejectsByReason.containsKey(reject.reason())) {
                            rejectsByReason.merge(reject.reason(), 1L, Long::sum);
                        }
                    }
                }
                cacheBytesLeft -= block.heapBytes();
                cachedBlocks.add(block.withoutRejects());
                if (cacheBytesLeft < 0) {
                    cachedBlocks.clear();
                }
            });
        }
    }

    /** Empty if no line was rejected. */
    Optional<String> mostCommonRejectReason() {
        return rejectsByReason.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** Call only once. Uncached rows are parsed again, which costs about as much as a spill and needs no disk. */
    void replay(IOConsumer<ParsedBlock> consumer) throws IOException {
        if (cacheBytesLeft < 0) {
            parse(
                    lineCounts.stream()
                            .map(first -> new SourceLineCounts(first.source, first.skipBytes))
                            .toList(),
                    consumer);
        }
        while (!cachedBlocks.isEmpty()) {
            consumer.accept(cachedBlocks.removeFirst());
        }
    }

    private void parse(List<SourceLineCounts> sources, IOConsumer<ParsedBlock> consumer) {
        try (LineBlockReader blocks = new LineBlockReader(sources)) {
            cores.inOrder(() -> blocks, block -> JsonBlockParser.parse(block, constraints), block -> {
                Uncheck.accept(consumer, block);
                return true;
            });
        }
    }
}
