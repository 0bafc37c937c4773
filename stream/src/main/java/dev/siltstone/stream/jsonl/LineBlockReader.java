package dev.siltstone.stream.jsonl;

import dev.siltstone.format.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Reads source files in order, and groups their messages into blocks of similar size, whatever the files' sizes. */
final class LineBlockReader implements Iterator<List<LineBlockReader.SourceLines>>, AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 20;

    /** Each row takes a byte in every column, however short its line is. */
    private static final int BLOCK_LINES = 8192;

    private final List<SourceLineCounts> sources;
    private int sourceIndex;
    private @Nullable OpenSource openSource;
    private int bytesLeft;
    private int linesLeft;

    /** Consecutive messages of one source file. A block, which one thread parses, is a list of these. */
    record SourceLines(int sourceIndex, String origin, List<InputLine> lines) {}

    private record OpenSource(InputStream text, MessageReader reader) {}

    private @Nullable FileChannel channel;

    LineBlockReader(List<SourceLineCounts> sources) {
        this.sources = sources;
    }

    @Override
    public boolean hasNext() {
        return sourceIndex < sources.size();
    }

    @Override
    public List<SourceLines> next() {
        List<SourceLines> blockSources = new ArrayList<>();
        bytesLeft = BLOCK_BYTES;
        linesLeft = BLOCK_LINES;
        while (hasNext() && bytesLeft > 0 && linesLeft > 0) {
            SourceLineCounts counts = sources.get(sourceIndex);
            SourceLines sourceLines = new SourceLines(sourceIndex, counts.source.name(), new ArrayList<>());
            boolean ended = true;
            try {
                ended = read(counts, sourceLines.lines());
                blockSources.add(sourceLines);
            } catch (IOException e) {
                counts.unreadableReason = "its gzip data is damaged or cut short";
            }
            if (ended) {
                close();
                sourceIndex++;
            }
        }
        return blockSources;
    }

    @Override
    public void close() {
        Uncheck.run(() -> IOUtils.close(openSource == null ? null : openSource.text(), channel));
        openSource = null;
        channel = null;
    }

    /** Returns true if the source is finished or unreadable. */
    private boolean read(SourceLineCounts counts, List<InputLine> into) throws IOException {
        if (counts.skipBytes > counts.source.length()) {
            counts.unreadableReason = "it is shorter than when it was last rolled up";
            return true;
        }
        if (openSource == null) {
            openSource = open(counts);
        }
        MessageReader reader = openSource.reader();
        while (bytesLeft > 0 && linesLeft > 0) {
            InputLine line = reader.next();
            if (line == null) {
                counts.unaccountedBytes = reader.unaccountedBytes();
                return true;
            }
            if (line.number() == 1 && line.part() <= 1 && isBinary(line.bytes())) {
                counts.unreadableReason = "it is not UTF-8 text, plain or gzip";
                return true;
            }
            counts.read += line.part() <= 1 ? 1 : 0;
            into.add(line);
            bytesLeft -= line.bytes().length;
            linesLeft--;
        }
        return false;
    }

    private OpenSource open(SourceLineCounts counts) throws IOException {
        SourceFile source = counts.source;
        // Unchecked, because the caller treats an IOException as a damaged file.
        channel = Uncheck.get(() -> FileChannel.open(source.file()));
        InputStream text = SourceInputStream.open(channel, source, counts.skipBytes, source.length());
        if (counts.skipBytes == 0) {
            return new OpenSource(text, MessageReader.ofFile(text));
        }
        try (InputStream skipped = SourceInputStream.open(channel, source, 0, counts.skipBytes)) {
            return new OpenSource(text, MessageReader.ofFile(skipped).skipTo(text));
        }
    }

    /** An archive such as a tar file may contain valid lines, but must not be rolled up and deleted. */
    private static boolean isBinary(byte[] first) {
        return first.length > 0
                && first[0] != '{'
                && IntStream.range(0, first.length).anyMatch(at -> first[at] == 0);
    }
}
