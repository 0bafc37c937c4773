package dev.siltstone.format.sort;

import dev.siltstone.format.write.RollingFileWriter;

/**
 * Where the files, row groups and pages of a sort will end. The sort halves its cells at these positions, because a row
 * group with rows of two cells would have bounds that span both.
 *
 * <p>Trino makes up to four requests for each row group, one after another, and none for a page. So row groups are as
 * large as those of a plain merge, and pages do the finer skipping.
 *
 * @param approximate whether cells only come near their planned sizes, so that each file must be ended explicitly
 */
record RowGroupPlan(long rows, long fileRows, long groupRows, int pageRows, boolean approximate) {
    /** Four by four, so that a filter on either of two sort columns opens a quarter. */
    private static final int GRID_GROUPS = 16;

    /** Trino reads a larger file in splits, side by side. */
    private static final long SPLIT_BYTES = 120 << 20;

    /** Eight by eight, over all the row groups. */
    private static final int PAGES = 64;

    /** Smaller pages compress worse. */
    private static final int MIN_PAGE_ROWS = 2048;

    private static final int MAX_PAGE_ROWS = 20_000;
    private static final double SLACK = 0.95;

    static RowGroupPlan of(long rows, RowSize rowSize, long maxRows, long targetSize) {
        long fileRows = Math.max(1, Math.min(rows, maxRows));
        long groups = Math.min(fileRows, RollingFileWriter.rowGroupsFor(fileRows, rowSize.decoded()));
        // Two splits read twice the row groups in the same time.
        boolean isSplit = Math.min((double) targetSize, (double) fileRows * rowSize.compressed()) > SPLIT_BYTES;
        if (isSplit && 2 * groups >= GRID_GROUPS) {
            groups = Math.max(groups, GRID_GROUPS);
        }
        long groupRows = divideUp(fileRows, groups);
        long allGroups = divideUp(rows, groupRows);
        // A power of two, since cells are halved.
        long pages = 1;
        while (divideUp(groupRows, pages) > MAX_PAGE_ROWS
                || (pages * allGroups < PAGES && groupRows / (2 * pages) >= MIN_PAGE_ROWS)) {
            pages *= 2;
        }
        return new RowGroupPlan(rows, fileRows, groupRows, (int) divideUp(groupRows, pages), false);
    }

    /** Whether the limit on rows divides the output. */
    boolean hasSeveralFiles() {
        return fileRows < rows;
    }

    /** Leaves room in each file for a cell that turns out larger than a sample predicted. */
    RowGroupPlan withSlack() {
        if (approximate || !hasSeveralFiles()) {
            return this;
        }
        long fewer = Math.max(1, (long) (SLACK * fileRows));
        return new RowGroupPlan(rows, fewer, divideUp(fewer, divideUp(fileRows, groupRows)), pageRows, true);
    }

    /** Both positions must be ends of row groups. */
    boolean isOneGroup(long from, long to) {
        return to - from <= groupRows;
    }

    /** The end of a file, or else of a row group, that is nearest to the middle of several row groups. */
    long middle(long from, long to) {
        long unit = to - from > fileRows ? fileRows : groupRows;
        return from + divideUp(to - from, unit) / 2 * unit;
    }

    /** How many of these rows come before the end of a page near their middle. Half, if they lie in one page. */
    int firstHalf(long placeInGroup, int count) {
        int before = (int) (placeInGroup % pageRows);
        int pages = (int) divideUp((long) before + count, pageRows);
        return pages > 1 ? pages / 2 * pageRows - before : count / 2;
    }

    private static long divideUp(long rows, long unit) {
        return (rows + unit - 1) / unit;
    }
}
