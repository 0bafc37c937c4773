package dev.siltstone.estimate;

import dev.siltstone.batch.FileSizeHistogram;
import dev.siltstone.lake.FileNames;
import dev.siltstone.store.StoredObject;

/**
 * Files that shrink alike. A file of a few rows is mostly footer and page headers, and a large one is mostly values.
 *
 * @param bound the size that the files are below, or {@link Long#MAX_VALUE} if they are too large to fetch whole
 * @param merged whether they are earlier outputs
 */
record SizeClass(long bound, boolean merged) {
    private static final long LARGEST_FETCHED = 4 << 20;

    /** From this size on, an earlier output has too little footer to lose. */
    private static final long LARGEST_SHRINKING_OUTPUT = 1 << 20;

    static SizeClass of(StoredObject file) {
        long bound = FileSizeHistogram.BOUNDS.stream()
                .filter(size -> file.size() < size && size <= LARGEST_FETCHED)
                .findFirst()
                .orElse(Long.MAX_VALUE);
        return new SizeClass(bound, FileNames.isMerged(file.name()));
    }

    boolean isFetchedWhole() {
        return bound <= LARGEST_FETCHED;
    }

    boolean shrinks() {
        return !merged || bound <= LARGEST_SHRINKING_OUTPUT;
    }
}
