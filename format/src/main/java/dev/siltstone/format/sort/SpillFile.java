package dev.siltstone.format.sort;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import dev.siltstone.Fanout;
import dev.siltstone.format.Bytes;
import dev.siltstone.format.ScratchFiles;
import dev.siltstone.format.buffer.ColumnBuffer;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.buffer.RowStream;
import dev.siltstone.format.schema.Schema;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/**
 * A temporary file of rows, divided into partitions. Each block of rows adds a piece for every column of
 * every partition, so columns are written and read in parallel. A piece holds the repetition levels, the definition
 * levels and the values, each after its sizes.
 */
final class SpillFile implements AutoCloseable {
    /**
     * Speed matters more than disk space at first, so the file starts uncompressed. It is compressed harder each time
     * that it has grown by this many times the sort's memory.
     */
    private static final int STEP_IN_SORT_MEMORIES = 8;

    /** The JDK goes through a native buffer as large as the request, and keeps one for each thread. */
    private static final int MAX_TRANSFER_BYTES = 256 << 10;

    private static final int FAST_LEVEL = -20;
    private static final int STRONG_LEVEL = 1;
    private static final int SIZES = 2 * Integer.BYTES;

    private final Schema schema;
    private final Fanout fanout;
    private final Path path;
    private final FileChannel file;
    private final long stepBytes;
    private final AtomicLong length = new AtomicLong();
    private final List<Block> blocks = new ArrayList<>();

    /** One for each thread that writes. Arrays this large are slow to allocate. */
    private final Queue<Bytes> spareBuffers = new ConcurrentLinkedQueue<>();

    /** A column's pieces lie end to end. */
    private static final class Pieces {
        long start;
        boolean isCompressed;
        final int[] offsets;
        final int[] plainBytes;

        Pieces(int partitions) {
            offsets = new int[partitions + 1];
            plainBytes = new int[partitions];
        }
    }

    private record Block(List<Integer> rows, List<Pieces> columns) {
        long memory(int partition) {
            long plain = columns.stream()
                    .mapToLong(pieces -> pieces.plainBytes[partition])
                    .sum();
            return ExternalSorter.memoryFor(plain, rows.get(partition), columns.size());
        }
    }

    SpillFile(Schema schema, long sortMemory, ScratchFiles scratch, Fanout fanout) throws IOException {
        stepBytes = STEP_IN_SORT_MEMORIES * sortMemory;
        this.schema = schema;
        this.fanout = fanout;
        path = scratch.newFile("spill");
        file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    /** Each partition gets the rows that the order lists from its start to the next partition's start. */
    void add(List<RandomAccessColumn> columns, int[] order, int[] starts) {
        List<Integer> rows = IntStream.range(1, starts.length)
                .mapToObj(next -> starts[next] - starts[next - 1])
                .toList();
        blocks.add(new Block(
                rows, fanout.map(columns, indexed -> indexed.column.size(), indexed -> write(indexed, order, starts))));
    }

    long rows(int partition) {
        return blocks.stream().mapToLong(block -> block.rows.get(partition)).sum();
    }

    /** The memory that it takes to sort the partition. */
    long memory(int partition) {
        return blocks.stream().mapToLong(block -> block.memory(partition)).sum();
    }

    /** Reads the whole partition into an empty buffer. */
    void read(int partition, RowBuffer into) {
        new Reader(into, partition, Long.MAX_VALUE).readBatch();
    }

    /** The partition is read in batches of about this many bytes. */
    UnsortedRows partition(int partition, long batchBytes) {
        return new UnsortedRows(rows(partition), columns -> new Reader(new RowBuffer(columns), partition, batchBytes));
    }

    @Override
    public void close() throws IOException {
        file.close();
        Files.delete(path);
    }

    private Pieces write(RandomAccessColumn column, int[] order, int[] starts) {
        Pieces pieces = new Pieces(starts.length - 1);
        ColumnBuffer piece = new ColumnBuffer(column.column.leaf);
        long step = length.get() / stepBytes;
        pieces.isCompressed = step > 0;
        Bytes stored = Objects.requireNonNullElseGet(spareBuffers.poll(), Bytes::new);
        stored.size = 0;
        try (ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(step > 1 ? STRONG_LEVEL : FAST_LEVEL)) {
            for (int partition = 0; partition < starts.length - 1; partition++) {
                column.copy(order, starts[partition], starts[partition + 1], piece);
                pieces.plainBytes[partition] = Math.toIntExact(piece.size());
                for (Bytes part : partsOf(piece)) {
                    int start = stored.extend(SIZES) + SIZES;
                    if (pieces.isCompressed && part.size > 0) {
                        int room = Math.toIntExact(Zstd.compressBound(part.size));
                        stored.extend(room);
                        stored.size =
                                start + zstd.compressByteArray(stored.array, start, room, part.array, 0, part.size);
                    } else {
                        stored.add(part.array, 0, part.size);
                    }
                    Bytes.setInt(stored.array, start - SIZES, part.size);
                    Bytes.setInt(stored.array, start - Integer.BYTES, stored.size - start);
                    part.size = 0;
                }
                pieces.offsets[partition + 1] = stored.size;
            }
        }
        pieces.start = Uncheck.apply(this::append, stored);
        spareBuffers.add(stored);
        return pieces;
    }

    private long append(Bytes stored) throws IOException {
        long start = length.getAndAdd(stored.size);
        for (int done = 0; done < stored.size; ) {
            done += file.write(slice(stored, done), start + done);
        }
        return start;
    }

    private void load(Pieces pieces, int partition, Bytes stored) throws IOException {
        stored.size = 0;
        stored.extend(pieces.offsets[partition + 1] - pieces.offsets[partition]);
        for (int done = 0; done < stored.size; ) {
            int read = file.read(slice(stored, done), pieces.start + pieces.offsets[partition] + done);
            if (read < 0) {
                throw new EOFException(path + " is shorter than what was written to it");
            }
            done += read;
        }
    }

    private static ByteBuffer slice(Bytes bytes, int from) {
        return ByteBuffer.wrap(bytes.array, from, Math.min(MAX_TRANSFER_BYTES, bytes.size - from));
    }

    private static List<Bytes> partsOf(ColumnBuffer column) {
        return List.of(column.repetitions, column.definitions, column.values);
    }

    private final class Reader implements RowStream {
        private final RowBuffer buffer;
        private final int partition;
        private final Deque<Block> waiting;
        private final long batchBytes;

        Reader(RowBuffer buffer, int partition, long batchBytes) {
            spareBuffers.clear();
            this.buffer = buffer;
            this.partition = partition;
            waiting = new ArrayDeque<>(blocks);
            waiting.removeIf(block -> block.rows.get(partition) == 0);
            this.batchBytes = batchBytes;
        }

        @Override
        public RowBuffer buffer() {
            return buffer;
        }

        @Override
        public boolean readBatch() {
            List<Block> next = new ArrayList<>();
            for (long bytes = 0; bytes < batchBytes && !waiting.isEmpty(); next.add(waiting.removeFirst())) {
                bytes += waiting.getFirst().memory(partition);
            }
            if (!next.isEmpty()) {
                fanout.forEach(buffer.columns(), column -> plainBytes(next, column), column -> read(next, column));
            }
            return !next.isEmpty();
        }

        private void read(List<Block> next, ColumnBuffer column) {
            int bytes = plainBytes(next, column);
            if (bytes > column.values.array.length - column.values.size) {
                // The buffer may be used again, for a slightly larger partition.
                column.values.reserve(bytes + bytes / 16);
            }
            Bytes stored = new Bytes();
            try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
                for (Block block : next) {
                    Pieces pieces = piecesOf(block, column);
                    Uncheck.run(() -> load(pieces, partition, stored));
                    int offset = SIZES;
                    for (Bytes part : partsOf(column)) {
                        int plain = Bytes.intAt(stored.array, offset - SIZES);
                        int size = Bytes.intAt(stored.array, offset - Integer.BYTES);
                        if (pieces.isCompressed && plain > 0) {
                            int start = part.extend(plain);
                            zstd.decompressByteArray(part.array, start, plain, stored.array, offset, size);
                        } else {
                            part.add(stored.array, offset, size);
                        }
                        offset += size + SIZES;
                    }
                    column.rows += block.rows.get(partition);
                }
            }
        }

        private int plainBytes(List<Block> next, ColumnBuffer column) {
            return next.stream()
                    .mapToInt(block -> piecesOf(block, column).plainBytes[partition])
                    .sum();
        }

        private Pieces piecesOf(Block block, ColumnBuffer column) {
            return block.columns.get(schema.firstLeaf(column.leaf.field()) + column.leaf.position());
        }
    }
}
