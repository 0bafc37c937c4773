package dev.siltstone.format.sort;

import dev.siltstone.Fanout;
import dev.siltstone.format.ScratchFiles;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.buffer.RowStream;
import dev.siltstone.format.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;

/**
 * Sorts rows along a space-filling curve. Rows that do not fit in memory are partitioned into cells on disk, and each
 * cell is sorted in the same way, so no merge phase is needed.
 */
final class ExternalSorter {
    /** The memory that sorting takes for each row and for each of its columns, in addition to the values. */
    private static final int ROW_BYTES = 64;

    private static final int COLUMN_BYTES = 4;

    /** With more cells, or more pieces of columns, a block's pieces would be too small to compress. */
    private static final int MAX_CELLS = 128;

    private static final int MAX_PIECES = 4096;
    /** Enough to divide the rows among the most cells to within a few percent. */
    private static final int SAMPLE_ROWS = 1 << 17;

    private static final int ROWS_PER_TASK = 8192;

    private final Schema schema;
    private final SortColumns columns;
    private final long memory;
    private final ScratchFiles scratch;
    private final Fanout fanout;
    private final SortedRowWriter writer;

    /** A cell, and the range of the sorted order that holds its rows. */
    private record CellRows(CurveCell cell, int from, int to) {}

    ExternalSorter(
            Schema schema,
            SortColumns columns,
            long memory,
            ScratchFiles scratch,
            Fanout fanout,
            SortedRowWriter writer) {
        this.schema = schema;
        this.columns = columns;
        this.memory = memory;
        this.scratch = scratch;
        this.fanout = fanout;
        this.writer = writer;
    }

    static long memoryFor(long bytes, long rows, int leaves) {
        return bytes + rows * (ROW_BYTES + (long) COLUMN_BYTES * leaves);
    }

    /** The observer sees each row once, as it was read and before anything has moved it. */
    void sort(UnsortedRows unsorted, CurveCell cell, Consumer<RowBuffer> observer) throws IOException {
        double neededMemory = sortIfItFits(unsorted, cell, observer);
        if (neededMemory > 0) {
            try (SpillFile spill = new SpillFile(schema, memory, scratch, fanout)) {
                sortCells(spill, partition(unsorted, cell, neededMemory, spill, observer));
            }
        }
    }

    private void sortCells(SpillFile spill, List<CurveCell> planned) throws IOException {
        List<CurveCell> cells = new ArrayList<>(planned);
        for (int index = 1; index < cells.size(); index++) {
            cells.set(index, cells.get(index).after(cells.get(index - 1), spill.rows(index - 1)));
        }
        List<Integer> indexes = IntStream.range(0, cells.size()).boxed().toList();
        if (indexes.stream().allMatch(index -> spill.memory(index) <= memory * 2 / 5)) {
            // Two cells fit in memory, so the next is sorted while this one is written.
            Queue<RowBuffer> spareBuffers = new ConcurrentLinkedQueue<>();
            fanout.atMost(2)
                    .inOrder(indexes, index -> sortInMemory(spill, index, cells.get(index), spareBuffers), write -> {
                        Uncheck.run(write);
                        return true;
                    });
        } else {
            for (int index : indexes) {
                sort(spill.partition(index, blockMemory()), cells.get(index), seenBefore -> {});
            }
        }
    }

    /**
     * Returns 0 if the rows were sorted. Otherwise returns the memory that they need, estimated from the first rows.
     */
    private double sortIfItFits(UnsortedRows unsorted, CurveCell cell, Consumer<RowBuffer> observer)
            throws IOException {
        RowStream stream = unsorted.reader().apply(schema);
        RowBuffer rows = stream.buffer();
        while (stream.readBatch()) {
            double estimate = (double) memoryFor(rows) / rows.rows() * unsorted.rows();
            if (unsorted.rows() > 1 && memoryFor(rows) > memory / 8 && estimate > memory) {
                return estimate;
            }
        }
        if (rows.rows() > 0) {
            observer.accept(rows);
            sortInMemory(rows, cell).run();
        }
        return 0;
    }

    private IORunnable sortInMemory(SpillFile spill, int partition, CurveCell cell, Queue<RowBuffer> spareBuffers) {
        RowBuffer rows = Objects.requireNonNullElseGet(spareBuffers.poll(), () -> new RowBuffer(schema));
        spill.read(partition, rows);
        IORunnable write = sortInMemory(rows, cell);
        return () -> {
            write.run();
            rows.dropRows();
            spareBuffers.add(rows);
        };
    }

    /** Returns the step that writes the sorted rows. */
    private IORunnable sortInMemory(RowBuffer rows, CurveCell cell) {
        List<RandomAccessColumn> indexed = RandomAccessColumn.allOf(rows, fanout);
        InMemorySorter sorter =
                new InMemorySorter(columns.selectFrom(indexed), columns.dimensions(), rows.rows(), fanout);
        List<CellRows> groups = new ArrayList<>();
        divide(sorter, new CellRows(cell, 0, rows.rows()), groups);
        fanout.forEach(groups, group -> sorter.finish(group.cell, group.from, group.to));
        int[] order = sorter.order();
        return () -> {
            for (CellRows group : groups) {
                writer.add(group.cell, indexed, order, group.from, group.to);
            }
        };
    }

    private static void divide(InMemorySorter sorter, CellRows rows, List<CellRows> groups) {
        if (rows.cell.isOneGroup() || rows.to - rows.from == 1) {
            groups.add(rows);
            return;
        }
        CurveCell.Halves halves = rows.cell.halve(rows.to - rows.from);
        int middle = rows.from + halves.firstRows();
        sorter.halve(rows.cell.orientation(), rows.from, middle, rows.to);
        divide(sorter, new CellRows(halves.first(), rows.from, middle), groups);
        divide(sorter, new CellRows(halves.second(), middle, rows.to), groups);
    }

    private List<CurveCell> partition(
            UnsortedRows unsorted, CurveCell cell, double neededMemory, SpillFile spill, Consumer<RowBuffer> observer) {
        // Only exact boundaries fill each file to its limit on rows.
        int sampleRows = cell.plan().hasSeveralFiles() ? Integer.MAX_VALUE : SAMPLE_ROWS;
        SortColumnSample sample = new SortColumnSample(unsorted, columns.schema(), memory, sampleRows);
        int maxCells =
                Math.max(8, Math.min(MAX_CELLS, MAX_PIECES / schema.leaves().size()));
        // Small cells sort within the processor's caches.
        CurvePartitioner.SplitRule rule =
                (share, depth) -> 2 << depth <= maxCells && share * neededMemory > blockMemory();
        CurvePartitioner partitioner =
                new CurvePartitioner(sample, columns, sample.isWhole() ? cell : cell.withSlack(), rule, fanout);
        RowStream stream = unsorted.reader().apply(schema);
        RowBuffer block = stream.buffer();
        for (long done = 0; stream.readBatch(); ) {
            if (memoryFor(block) >= blockMemory() || done + block.rows() == unsorted.rows()) {
                observer.accept(block);
                partition(block, done, partitioner, spill);
                done += block.rows();
                block.dropRows();
            }
        }
        return partitioner.cells();
    }

    private void partition(RowBuffer block, long firstPosition, CurvePartitioner partitioner, SpillFile spill) {
        int rows = block.rows();
        List<RandomAccessColumn> indexed = RandomAccessColumn.allOf(block, fanout);
        List<SortColumnEncoder> sortColumns = columns.selectFrom(indexed);
        int[] cells = new int[rows];
        fanout.forEach(
                IntStream.range(0, 1 + rows / ROWS_PER_TASK).boxed().toList(),
                task -> partitioner.findCells(
                        sortColumns,
                        firstPosition,
                        task * ROWS_PER_TASK,
                        Math.min(rows, (task + 1) * ROWS_PER_TASK),
                        cells));
        int[] starts = new int[partitioner.cells().size() + 1];
        for (int cell : cells) {
            starts[cell + 1]++;
        }
        for (int cell = 1; cell < starts.length; cell++) {
            starts[cell] += starts[cell - 1];
        }
        int[] next = starts.clone();
        int[] order = new int[rows];
        for (int row = 0; row < rows; row++) {
            order[next[cells[row]]++] = row;
        }
        spill.add(indexed, order, starts);
    }

    private long blockMemory() {
        return memory / 3;
    }

    private static long memoryFor(RowBuffer rows) {
        return memoryFor(rows.size(), rows.rows(), rows.columns().size());
    }
}
