package dev.siltstone.format.sort;

import com.github.luben.zstd.Zstd;
import dev.siltstone.Fanout;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.buffer.ColumnBuffer;
import dev.siltstone.format.buffer.RowBuffer;
import dev.siltstone.format.read.FooterReader;
import dev.siltstone.format.read.RowReader;
import dev.siltstone.format.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The bytes of an average row, in memory and compressed, estimated from the first rows of a few sources. */
record RowSize(double decoded, double compressed) {
    private static final int SAMPLED_SOURCES = 8;

    static RowSize estimate(List<SourceFile> sources, Schema schema, FooterReader footers) {
        double decoded = 0;
        double compressed = 0;
        long rows = 0;
        for (SourceFile source : sample(sources)) {
            RowReader reader = RowReader.ofInputs(List.of(source), schema, footers, Fanout.SERIAL);
            if (reader.readBatch()) {
                RowBuffer batch = reader.buffer();
                rows += batch.rows();
                for (ColumnBuffer column : batch.columns()) {
                    double share = (double) batch.rows() / column.rows;
                    decoded += share * (double) column.size();
                    compressed +=
                            share * Zstd.compress(Arrays.copyOf(column.values.array, column.values.size), 1).length;
                }
            }
        }
        return rows == 0 ? new RowSize(0, 0) : new RowSize(decoded / (double) rows, compressed / (double) rows);
    }

    /** Evenly spaced among the sources' bytes, so that a large source is not overlooked among many small ones. */
    private static List<SourceFile> sample(List<SourceFile> sources) {
        long step = 1 + sources.stream().mapToLong(SourceFile::length).sum() / SAMPLED_SOURCES;
        List<SourceFile> sample = new ArrayList<>();
        long position = step / 2;
        for (SourceFile source : sources) {
            if ((position + source.length()) / step > position / step) {
                sample.add(source);
            }
            position += source.length();
        }
        return sample;
    }
}
