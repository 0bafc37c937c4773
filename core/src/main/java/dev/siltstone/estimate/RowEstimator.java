package dev.siltstone.estimate;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Tells files' rows from their sizes, by a line through a sample's mean. Rows are not in proportion to bytes: a file of
 * twice the size can hold twenty times the rows.
 */
record RowEstimator(double meanRows, double meanBytes, double rowsInByte) {
    /** The least correlation at which the sample's sizes are taken to follow its rows. */
    private static final double CORRELATED = 0.7;

    record SampledFile(long rows, long bytes, long footerBytes) {}

    static RowEstimator of(List<SampledFile> sample) {
        double rows = mean(sample, SampledFile::rows);
        double bytes = mean(sample, SampledFile::bytes);
        double rowVariance = mean(sample, file -> Math.pow(file.rows() - rows, 2));
        double byteVariance = mean(sample, file -> Math.pow(file.bytes() - bytes, 2));
        double covariance = mean(sample, file -> (file.rows() - rows) * (file.bytes() - bytes));
        // Without a slope of the sample's own, all but the footer counts as rows.
        double slope = covariance > CORRELATED * Math.sqrt(rowVariance * byteVariance)
                ? covariance / byteVariance
                : rows / (bytes - mean(sample, SampledFile::footerBytes));
        return new RowEstimator(rows, bytes, slope);
    }

    double rows(double files, double bytes) {
        return Math.max(files * Math.min(1, meanRows), files * meanRows + (bytes - files * meanBytes) * rowsInByte);
    }

    private static double mean(List<SampledFile> sample, ToDoubleFunction<SampledFile> value) {
        return sample.stream().mapToDouble(value).average().orElseThrow();
    }
}
