package dev.siltstone.estimate;

import dev.siltstone.Fanout;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.ParquetMerger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What real merges of a sample wrote. A row costs less the more rows share its dictionaries and pages, so one ratio
 * would not do: the sample's first file, its first half and the whole are each merged. Between those points the size
 * is interpolated, and beyond the last each row costs what one of the second half did.
 *
 * @param points by rising rows, from none
 * @param footerBytes those of an output
 */
record SampleMerge(RowEstimator rows, List<Point> points, long footerBytes, double archived) implements SizeModel {
    /** The footer's length, and the magic number. */
    private static final int TRAILER = 8;

    /** What so many rows took, without the footer. */
    record Point(long rows, long bytes) {}

    /**
     * The files and the outputs lie in an owner-only folder while they are merged. Files that cannot be merged show
     * nothing.
     */
    static SizeModel of(List<byte[]> files, WriteOptions options, Path scratch) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "siltstone-sample-");
        try {
            return measure(files, options, folder);
        } finally {
            try (Stream<Path> written = Files.list(folder)) {
                for (Path file : written.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }

    @Override
    public double mergedBytes(double files, double bytes) {
        double wanted = rows.rows(files, bytes);
        int end = 1;
        while (end < points.size() - 1 && points.get(end).rows() < wanted) {
            end++;
        }
        Point from = points.get(end - 1);
        Point to = points.get(end);
        return from.bytes()
                + (wanted - from.rows()) * Math.max(0, to.bytes() - from.bytes()) / (to.rows() - from.rows());
    }

    private static SizeModel measure(List<byte[]> files, WriteOptions options, Path folder) throws IOException {
        List<SourceFile> sources = new ArrayList<>();
        for (byte[] file : files) {
            sources.add(SourceFile.of(Files.write(folder.resolve(sources.size() + ".parquet"), file)));
        }
        // The outputs that ties and limits add are counted apart.
        WriteOptions oneOutput = options.withTies(true, options.primaryKey()).withMaxRows(Long.MAX_VALUE);
        List<Point> points = new ArrayList<>(List.of(new Point(0, 0)));
        Map<String, Long> rowsOfSource = new HashMap<>();
        long footerBytes = 0;
        for (int count : IntStream.of(1, (files.size() + 1) / 2, files.size())
                .filter(n -> n <= files.size())
                .distinct()
                .toArray()) {
            rowsOfSource.clear();
            long bytes = 0;
            for (MergeResult.Merged output : new ParquetMerger(Fanout.SERIAL)
                    .merge(sources.subList(0, count), oneOutput, "", folder)
                    .outputs()) {
                byte[] written = Files.readAllBytes(output.file());
                footerBytes = footerLength(written);
                bytes += written.length - footerBytes;
                output.spans().forEach(span -> rowsOfSource.merge(span.source(), span.rows(), Long::sum));
            }
            long rows =
                    rowsOfSource.values().stream().mapToLong(Long::longValue).sum();
            if (rows > points.get(points.size() - 1).rows()) {
                points.add(new Point(rows, bytes));
            }
        }
        if (rowsOfSource.isEmpty()) {
            return CompressionRatios.NONE;
        }
        if (points.size() == 1) {
            // Files with no rows add nothing to an output.
            points.add(new Point(1, 0));
        }
        List<RowEstimator.SampledFile> merged = new ArrayList<>();
        for (int index = 0; index < files.size(); index++) {
            byte[] file = files.get(index);
            Long rows = rowsOfSource.get(sources.get(index).name());
            if (rows != null) {
                merged.add(new RowEstimator.SampledFile(rows, file.length, footerLength(file)));
            }
        }
        return new SampleMerge(RowEstimator.of(merged), points, footerBytes, CompressionRatios.archivedShare(files));
    }

    private static int footerLength(byte[] file) {
        return TRAILER + ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - TRAILER);
    }
}
