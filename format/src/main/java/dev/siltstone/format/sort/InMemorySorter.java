package dev.siltstone.format.sort;

import dev.siltstone.Fanout;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sorts rows in memory along a space-filling curve. Each cell is halved by rank among its own rows, so the halves are
 * equal however skewed, repeated or correlated the values are. The rows are sorted once by each sort column. After that
 * a cell is the same range of every list, and halving it needs no comparisons.
 */
final class InMemorySorter {
    /** One list for each sort column: ordered by that column, then by the others in rotation, then in change order. */
    private final int[][] lists;

    /** The first list before any halving. Rows that are equal in every sort column are adjacent in it. */
    private final int[] initialOrder;

    /** For each row, where its equals start in that list. */
    private final int[] equalsStart;

    private final byte[] halfOf;
    private final int[] spare;

    /** The sort columns come first, one for each dimension. Any further columns give the change order. */
    InMemorySorter(List<SortColumnEncoder> columns, int dimensions, int rows, Fanout fanout) {
        List<DenseRanks> ranks = fanout.map(columns, column -> new DenseRanks(column, rows));
        int[] sorted = IntStream.range(0, rows).toArray();
        for (int column = ranks.size() - 1; column >= 0; column--) {
            sorted = ranks.get(column).sort(sorted);
        }
        initialOrder = sorted;
        lists = new int[Math.max(1, dimensions)][];
        lists[0] = sorted.clone();
        for (int dimension = dimensions - 1; dimension > 0; dimension--) {
            lists[dimension] = ranks.get(dimension).sort(lists[(dimension + 1) % dimensions]);
        }
        equalsStart = new int[rows];
        for (int i = 1; i < rows; i++) {
            boolean equal = true;
            for (int dimension = 0; equal && dimension < dimensions; dimension++) {
                equal = ranks.get(dimension).of(sorted[i])
                        == ranks.get(dimension).of(sorted[i - 1]);
            }
            equalsStart[sorted[i]] = equal ? equalsStart[sorted[i - 1]] : i;
        }
        halfOf = new byte[rows];
        spare = new int[rows];
    }

    /**
     * Moves the rows of a cell's first half before the middle, and the others after it. Different cells may be halved
     * at once.
     *
     * @return a row whose sort columns have the values at which the second half starts
     */
    int halve(CurveOrientation orientation, int from, int middle, int to) {
        if (lists.length == 1) {
            return lists[0][middle];
        }
        int[] leading = lists[orientation.dimension()];
        boolean descends = orientation.descends();
        int boundary = descends ? to - (middle - from) : middle;
        int firstOfSecond = leading[descends ? boundary - 1 : boundary];
        for (int i = from; i < to; i++) {
            halfOf[leading[i]] = (byte) ((i < boundary) == descends ? 1 : 0);
        }
        for (int dimension = 0; dimension < lists.length; dimension++) {
            if (dimension == orientation.dimension() && !descends) {
                continue;
            }
            int[] list = lists[dimension];
            int first = from;
            int second = from;
            for (int i = from; i < to; i++) {
                int row = list[i];
                int half = halfOf[row];
                list[first] = row;
                spare[second] = row;
                first += 1 - half;
                second += half;
            }
            for (int i = middle; i < to; i++) {
                list[i] = spare[from + i - middle];
            }
        }
        return firstOfSecond;
    }

    /** Halves a cell within one row group down to its pages, and then to its rows. */
    void finish(CurveCell cell, int from, int to) {
        if (lists.length == 1 || to - from == 1) {
            return;
        }
        if (cell.isOnePage(to - from)) {
            finishPage(cell.orientation(), from, to);
            return;
        }
        CurveCell.Halves halves = cell.halve(to - from);
        int middle = from + halves.firstRows();
        halve(cell.orientation(), from, middle, to);
        finish(halves.first(), from, middle);
        finish(halves.second(), middle, to);
    }

    private void finishPage(CurveOrientation orientation, int from, int to) {
        if (to - from == 2) {
            // The order is read from the first list alone.
            int[] leading = lists[orientation.dimension()];
            int first = orientation.descends() ? 1 : 0;
            int second = leading[from + 1 - first];
            lists[0][from] = leading[from + first];
            lists[0][from + 1] = second;
        } else if (to - from > 2) {
            int middle = from + (to - from) / 2;
            halve(orientation, from, middle, to);
            finishPage(orientation.within(0), from, middle);
            finishPage(orientation.within(1), middle, to);
        }
    }

    /** The rows, cell after cell. Equal rows take their places in change order, even where the curve descends. */
    int[] order() {
        int[] taken = new int[initialOrder.length];
        int[] order = new int[initialOrder.length];
        for (int i = 0; i < order.length; i++) {
            int start = equalsStart[lists[0][i]];
            order[i] = initialOrder[start + taken[start]++];
        }
        return order;
    }

    /** The first row, at or after a position in the order, whose sort columns equal this row's. There must be one. */
    int firstEqual(int row, int[] order, int from) {
        int start = equalsStart[row];
        if (start + 1 == initialOrder.length || equalsStart[initialOrder[start + 1]] != start) {
            return row;
        }
        int place = from;
        while (equalsStart[order[place]] != start) {
            place++;
        }
        return order[place];
    }
}
