package dev.siltstone.format.write;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.Codec;
import dev.siltstone.format.buffer.BufferRange;
import dev.siltstone.format.buffer.ColumnBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Encodes rows of one column as version 1 pages, PLAIN or with a dictionary: the forms that every reader knows. */
final class ColumnChunkEncoder {
    private static final int PAGE_BYTES = 1 << 20;

    /** A column's compressors, which keep what they have learnt about it from one chunk to the next. */
    record Compressors(PageCompressor values, PageCompressor ids) implements AutoCloseable {
        Compressors(Codec codec) {
            this(new PageCompressor(codec), new PageCompressor(codec));
        }

        @Override
        public void close() {
            values.close();
            ids.close();
        }
    }

    private final ColumnBuffer column;
    private final PageCompressor compressor;
    private final @Nullable DictionaryBuilder dictionary;
    private final Bytes body = new Bytes();
    private int valuesDone;

    private ColumnChunkEncoder(ColumnBuffer column, BufferRange range, Compressors compressors) {
        this.column = column;
        dictionary = DictionaryBuilder.of(column, range).orElse(null);
        compressor = dictionary == null ? compressors.values() : compressors.ids();
    }

    /** Encodes the given number of rows, starting after the previous range. */
    static EncodedColumnChunk encode(
            ColumnBuffer column, BufferRange previous, int rows, int pageRows, Compressors compressors) {
        List<BufferRange> ranges = new ArrayList<>();
        BufferRange page = previous;
        BufferRange range = previous.end();
        for (int left = rows; left > 0; left -= page.rows()) {
            page = column.nextRange(page, Math.min(left, pageRows), PAGE_BYTES);
            ranges.add(page);
            range = range.plus(page);
        }
        try (compressors) {
            ColumnChunkEncoder encoder = new ColumnChunkEncoder(column, range, compressors);
            List<EncodedColumnChunk.Page> pages = new ArrayList<>();
            for (BufferRange next : ranges) {
                pages.add(encoder.dataPage(next));
            }
            DictionaryBuilder built = encoder.dictionary;
            EncodedPage dictionaryPage = built == null
                    ? null
                    : EncodedPage.ofDictionary(built.size(), built.entries(), compressors.values());
            return new EncodedColumnChunk(column.leaf, range, dictionaryPage, pages, null);
        }
    }

    private EncodedColumnChunk.Page dataPage(BufferRange page) {
        body.size = 0;
        addLevels(column.repetitions, page, column.leaf.maxRepetition());
        addLevels(column.definitions, page, column.leaf.maxDefinition());
        if (dictionary != null) {
            int width = Math.max(1, Bytes.bitWidth(dictionary.size() - 1));
            body.addByte(width);
            RleBitPackingHybridEncoder.encode(dictionary.ids(), valuesDone, valuesDone + page.values(), width, body);
        } else if (column.leaf.physicalType() == Type.BOOLEAN) {
            addBooleans(page);
        } else {
            body.add(column.values.array, page.firstByte(), page.endByte() - page.firstByte());
        }
        MinMax bounds = bounds(page);
        valuesDone += page.values();
        return new EncodedColumnChunk.Page(
                page,
                EncodedPage.ofData(page.levels(), EncodedColumnChunk.encoding(dictionary != null), body, compressor),
                bounds);
    }

    private @Nullable MinMax bounds(BufferRange page) {
        if (dictionary == null || dictionary.size() > page.values()) {
            return PageStatistics.of(column.leaf, column.values.array, page.firstByte(), page.endByte());
        }
        Bytes distinct = dictionary.entriesOf(valuesDone, valuesDone + page.values());
        return PageStatistics.of(column.leaf, distinct.array, 0, distinct.size);
    }

    private void addLevels(Bytes levels, BufferRange page, int maxLevel) {
        if (maxLevel == 0) {
            return;
        }
        int lengthOffset = body.extend(Integer.BYTES);
        if (page.values() == page.levels() && !column.leaf.isRepeated()) {
            RleBitPackingHybridEncoder.repeat(maxLevel, page.levels(), Bytes.bitWidth(maxLevel), body);
        } else {
            int[] widened = new int[page.levels()];
            for (int i = 0; i < widened.length; i++) {
                widened[i] = levels.array[page.firstLevel() + i];
            }
            RleBitPackingHybridEncoder.encode(widened, 0, widened.length, Bytes.bitWidth(maxLevel), body);
        }
        Bytes.setInt(body.array, lengthOffset, body.size - lengthOffset - Integer.BYTES);
    }

    private void addBooleans(BufferRange page) {
        int start = body.size;
        body.addRepeated(0, (page.values() + 7) / 8);
        for (int i = 0; i < page.values(); i++) {
            body.array[start + (i >> 3)] |= (byte) (column.values.array[page.firstByte() + i] << (i & 7));
        }
    }
}
