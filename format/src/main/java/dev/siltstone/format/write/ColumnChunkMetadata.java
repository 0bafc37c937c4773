package dev.siltstone.format.write;

import dev.siltstone.format.schema.ValueOrder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a file's footer and page indexes say of one column chunk.
 *
 * @param bounds null if a page with values has none, since an index could only call it a page of nulls, or if a bloom
 *     filter serves better
 */
record ColumnChunkMetadata(ColumnChunk entry, @Nullable ColumnIndex bounds, OffsetIndex offsets) {
    /** The start is the chunk's offset in its file. */
    static ColumnChunkMetadata of(EncodedColumnChunk chunk, CompressionCodec codec, long start) {
        EncodedPage dictionary = chunk.dictionary();
        Encoding encoding = EncodedColumnChunk.encoding(dictionary != null);
        long firstDataPage = start + (dictionary == null ? 0 : dictionary.size());
        ColumnMetaData column = new ColumnMetaData(
                chunk.leaf().physicalType(),
                dictionary == null ? List.of(Encoding.RLE, encoding) : List.of(Encoding.PLAIN, Encoding.RLE, encoding),
                List.of(chunk.leaf().descriptor().getPath()),
                codec,
                chunk.range().levels(),
                0,
                0,
                firstDataPage);
        for (EncodedPage page : chunk.allPages()) {
            column.total_compressed_size += page.size();
            column.total_uncompressed_size += page.uncompressedSize();
        }
        if (dictionary != null) {
            column.setDictionary_page_offset(start);
            column.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
        }
        column.addToEncoding_stats(new PageEncodingStats(
                PageType.DATA_PAGE, encoding, chunk.pages().size()));
        column.setStatistics(new Statistics().setNull_count(chunk.range().nulls()));

        ColumnIndex index = null;
        ValueOrder order = ValueOrder.of(chunk.leaf()).orElse(null);
        if (order != null && chunk.pages().stream().allMatch(EncodedColumnChunk.Page::isBounded)) {
            chunk.pages().stream()
                    .flatMap(page -> Stream.ofNullable(page.bounds()))
                    .reduce((all, next) -> all.union(next, order))
                    .ifPresent(all -> addBounds(all, column.type, order, column.statistics));
            index = isIndexNeedless(chunk, order) ? null : index(chunk, order);
        }
        return new ColumnChunkMetadata(new ColumnChunk(0).setMeta_data(column), index, offsets(chunk, firstDataPage));
    }

    /**
     * Trino spends a request on a column index before it asks the bloom filter. That is wasted if the bounds of all
     * pages overlap, as those of a random id do.
     */
    private static boolean isIndexNeedless(EncodedColumnChunk chunk, ValueOrder order) {
        if (chunk.filter() == null) {
            return false;
        }
        List<MinMax> pages = chunk.pages().stream()
                .flatMap(page -> Stream.ofNullable(page.bounds()))
                .toList();
        return pages.stream()
                .map(MinMax::min)
                .max(order::compare)
                .filter(greatestMin -> pages.stream().allMatch(page -> order.compare(greatestMin, page.max()) <= 0))
                .isPresent();
    }

    private static void addBounds(MinMax all, Type type, ValueOrder order, Statistics statistics) {
        statistics.setMin_value(all.min()).setMax_value(all.max());
        // Older readers know only these fields, and take their order to be signed.
        if ((type != Type.BYTE_ARRAY && type != Type.FIXED_LEN_BYTE_ARRAY && order != ValueOrder.UNSIGNED)
                || Arrays.equals(all.min(), all.max())) {
            statistics.setMin(all.min()).setMax(all.max());
        }
    }

    private static ColumnIndex index(EncodedColumnChunk chunk, ValueOrder order) {
        ColumnIndex index = new ColumnIndex();
        boolean ascending = true;
        boolean descending = true;
        MinMax previous = null;
        for (EncodedColumnChunk.Page page : chunk.pages()) {
            MinMax bounds = page.bounds();
            index.addToNull_pages(bounds == null);
            index.addToNull_counts(page.range().nulls());
            index.addToMin_values(bounds == null ? ByteBuffer.allocate(0) : ByteBuffer.wrap(bounds.min()));
            index.addToMax_values(bounds == null ? ByteBuffer.allocate(0) : ByteBuffer.wrap(bounds.max()));
            if (bounds != null) {
                ascending &= previous == null || previous.precedes(bounds, order);
                descending &= previous == null || bounds.precedes(previous, order);
                previous = bounds;
            }
        }
        if (ascending) {
            return index.setBoundary_order(BoundaryOrder.ASCENDING);
        }
        return index.setBoundary_order(descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED);
    }

    private static OffsetIndex offsets(EncodedColumnChunk chunk, long firstDataPage) {
        OffsetIndex index = new OffsetIndex();
        long offset = firstDataPage;
        long row = 0;
        for (EncodedColumnChunk.Page page : chunk.pages()) {
            index.addToPage_locations(new PageLocation(offset, page.encoded().size(), row));
            offset += page.encoded().size();
            row += page.range().rows();
        }
        return index;
    }
}
