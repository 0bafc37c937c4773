package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.batch.ConversionResult;
import dev.siltstone.format.write.ColumnAppender;
import dev.siltstone.format.write.TemplateColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes parsed blocks to columns. A value that does not fit its column is null there, and whole in the rescue column. */
final class JsonRowWriter {
    /** The columns that some value may not fit. */
    private final List<TemplateColumn> rescuing;

    private final Map<String, Long> rescued = new LinkedHashMap<>();

    JsonRowWriter(List<TemplateColumn> rescuing) {
        this.rescuing = rescuing;
    }

    /** How many values have been rescued, by column. */
    Map<String, Long> rescued() {
        return rescued;
    }

    /** Different columns may be written at once. */
    void write(ColumnAppender sink, List<ParsedBlock> blocks) {
        TemplateColumn column = sink.column();
        if (!rescuing.isEmpty() && JsonFieldNames.lowerCase(column.name()).equals(ConversionResult.RESCUE_COLUMN)) {
            blocks.forEach(block -> writeRescued(sink, block));
            return;
        }
        JsonColumnWriter writer = new JsonColumnWriter(sink);
        JsonColumnWriter checker = rescuing.contains(column) ? new JsonColumnWriter(column.trial()) : null;
        for (ParsedBlock block : blocks) {
            JsonValueBuffer values = block.valuesOf(column.name());
            writer.writeRows(values, block.rows(), at -> checker == null || checker.fits(values, at));
        }
    }

    private void writeRescued(ColumnAppender sink, ParsedBlock block) {
        @Nullable StringBuilder[] rows = new StringBuilder[block.rows()];
        rescuing.forEach(column -> rescue(column, block.valuesOf(column.name()), rows));
        for (StringBuilder row : rows) {
            if (row == null) {
                sink.addNullRows(1);
            } else {
                byte[] json = row.append('}').toString().getBytes(UTF_8);
                sink.addBytes(json, 0, json.length);
            }
        }
    }

    /** Adds each value that does not fit to its row's JSON object. */
    private void rescue(TemplateColumn column, JsonValueBuffer values, @Nullable StringBuilder[] rows) {
        JsonColumnWriter checker = new JsonColumnWriter(column.trial());
        for (int at = 0, row = 0; at < values.size; at = values.endOf(at)) {
            if (values.array[at] == JsonValueBuffer.NULL_ROWS) {
                row += values.nullRows(at);
                continue;
            }
            if (!checker.fits(values, at)) {
                StringBuilder earlier = rows[row];
                StringBuilder json = earlier == null ? new StringBuilder("{") : earlier.append(',');
                values.appendJson(at, json.append(JsonText.quote(column.name())).append(':'));
                rows[row] = json;
                rescued.merge(column.name(), 1L, Long::sum);
            }
            row++;
        }
    }
}
