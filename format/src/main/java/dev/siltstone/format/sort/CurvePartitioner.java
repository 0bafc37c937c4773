package dev.siltstone.format.sort;

import dev.siltstone.Fanout;
import java.util.ArrayList;
import java.util.List;

/**
 * Assigns rows that do not fit in memory to cells of the curve. The boundaries between the cells come from a sample.
 */
final class CurvePartitioner {
    private final int dimensions;
    private final List<CurveCell> cells = new ArrayList<>();
    private final SortColumnSample sample;
    private final List<SortColumnEncoder> sampled;
    private final Node root;

    /** Decides whether a cell that holds this share of the rows is halved again. */
    interface SplitRule {
        boolean shouldSplit(double share, int depth);
    }

    private sealed interface Node {}

    private record Partition(int index) implements Node {}

    /** The boundary is the sample's row with which the second half starts. */
    private static final class Split implements Node {
        final int dimension;
        final boolean descends;
        final int middle;
        final Node first;
        final Node second;
        int boundary;
        long boundaryWord;

        Split(CurveOrientation orientation, int middle, int boundary, Node first, Node second) {
            dimension = orientation.dimension();
            descends = orientation.descends();
            this.middle = middle;
            this.boundary = boundary;
            this.first = first;
            this.second = second;
        }
    }

    CurvePartitioner(SortColumnSample sample, SortColumns columns, CurveCell whole, SplitRule rule, Fanout fanout) {
        this.sample = sample;
        dimensions = columns.dimensions();
        sampled = columns.selectFrom(RandomAccessColumn.allOf(sample.rows(), fanout));
        int rows = sample.rows().rows();
        InMemorySorter sorter = new InMemorySorter(sampled, dimensions, rows, fanout);
        List<Split> splits = new ArrayList<>();
        root = divide(sorter, whole, 0, rows, 0, rule, splits);
        int[] order = sorter.order();
        for (Split split : splits) {
            split.boundary = sorter.firstEqual(split.boundary, order, split.middle);
            split.boundaryWord = sampled.get(split.dimension).firstWord(split.boundary);
        }
    }

    /** In the order of the curve. No cell is empty. */
    List<CurveCell> cells() {
        return cells;
    }

    /**
     * Finds the index of the cell for a range of rows. A row's position among all the unsorted rows breaks ties.
     */
    void findCells(List<SortColumnEncoder> columns, long firstPosition, int from, int to, int[] cellOfRow) {
        long[] words = new long[Math.max(1, dimensions)];
        for (int row = from; row < to; row++) {
            for (int dimension = 0; dimension < words.length; dimension++) {
                words[dimension] = columns.get(dimension).firstWord(row);
            }
            Node node = root;
            while (node instanceof Split split) {
                long word = words[split.dimension];
                boolean precedes = word == split.boundaryWord
                        ? precedes(split, columns, row, firstPosition + row)
                        : (word < split.boundaryWord) != split.descends;
                node = precedes ? split.first : split.second;
            }
            cellOfRow[row] = ((Partition) node).index;
        }
    }

    private Node divide(
            InMemorySorter rows, CurveCell cell, int from, int to, int depth, SplitRule rule, List<Split> splits) {
        double share = (double) (to - from) / sample.rows().rows();
        if (to - from < 2 || (depth > 0 && !rule.shouldSplit(share, depth))) {
            cells.add(cell);
            return new Partition(cells.size() - 1);
        }
        CurveCell.Halves halves = sample.isWhole() ? cell.halve(to - from) : cell.halveSample(to - from);
        int middle = from + halves.firstRows();
        int boundary = rows.halve(cell.orientation(), from, middle, to);
        Node first = divide(rows, halves.first(), from, middle, depth + 1, rule, splits);
        Node second = divide(rows, halves.second(), middle, to, depth + 1, rule, splits);
        Split split = new Split(cell.orientation(), middle, boundary, first, second);
        splits.add(split);
        return split;
    }

    /** Compares as {@link InMemorySorter} does when it halves a cell. */
    private boolean precedes(Split split, List<SortColumnEncoder> columns, int row, long position) {
        for (int i = 0; i < columns.size(); i++) {
            int column = i < dimensions ? (split.dimension + i) % dimensions : i;
            int difference = columns.get(column).compare(row, sampled.get(column), split.boundary);
            if (difference != 0) {
                return (difference < 0) != (i < dimensions && split.descends);
            }
        }
        return position < sample.position(split.boundary);
    }
}
