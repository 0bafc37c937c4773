package dev.siltstone.estimate;

/** What a table's files of one {@link SizeClass} would take once merged, and in a backup. */
sealed interface SizeModel permits CompressionRatios, SampleMerge {
    /** The bytes that so many files add to one output, beside its footer. */
    double mergedBytes(double files, double bytes);

    /** What each output takes for its footer. */
    long footerBytes();

    /** The share of their bytes that the files take in a backup. */
    double archived();
}
