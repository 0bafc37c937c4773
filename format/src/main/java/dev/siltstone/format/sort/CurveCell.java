package dev.siltstone.format.sort;

/**
 * A box in the space of the sort columns. Its rows will fill the row groups between two positions in the sorted output,
 * or a part of one row group.
 *
 * @param placeInGroup the rows that come before its own in its first row group
 */
record CurveCell(RowGroupPlan plan, CurveOrientation orientation, long from, long to, long placeInGroup) {
    /** The halves in the order of the curve, and how many of the rows go to the first. */
    record Halves(CurveCell first, int firstRows, CurveCell second) {}

    static CurveCell whole(RowGroupPlan plan, CurveOrientation orientation) {
        return new CurveCell(plan, orientation, 0, plan.rows(), 0);
    }

    boolean isOneGroup() {
        return plan.isOneGroup(from, to);
    }

    /** Whether this many rows, in a cell within one row group, lie in one page. */
    boolean isOnePage(int rows) {
        return placeInGroup % plan.pageRows() + rows <= plan.pageRows();
    }

    /** For a cell that will be divided by a sample. Only the cell of all rows can still change its plan. */
    CurveCell withSlack() {
        return to - from == plan.rows() && plan.hasSeveralFiles() ? whole(plan.withSlack(), orientation) : this;
    }

    /** This cell, once it is known how many rows the cell before it has. */
    CurveCell after(CurveCell previous, long previousRows) {
        return new CurveCell(
                plan, orientation, from, to, previous.from == from ? previous.placeInGroup + previousRows : 0);
    }

    /** Divides the cell's rows. There are at least two, and each half gets some. */
    Halves halve(int rows) {
        return isOneGroup() ? inOneGroup(plan.firstHalf(placeInGroup, rows)) : halveSample(rows);
    }

    /** The same for a sample of the rows, which is too coarse to tell where a page ends. */
    Halves halveSample(int rows) {
        if (isOneGroup()) {
            return inOneGroup(rows / 2);
        }
        long middle = plan.middle(from, to);
        long share = Math.round((double) rows * (middle - from) / (to - from));
        return new Halves(
                half(0, from, middle, 0), (int) Math.max(1, Math.min(rows - 1, share)), half(1, middle, to, 0));
    }

    private Halves inOneGroup(int firstRows) {
        return new Halves(half(0, from, to, placeInGroup), firstRows, half(1, from, to, placeInGroup + firstRows));
    }

    private CurveCell half(int half, long start, long end, long place) {
        return new CurveCell(plan, orientation.within(half), start, end, place);
    }
}
