package dev.siltstone.batch;

import dev.siltstone.format.MergeResult;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.write.TemplateColumn;
import dev.siltstone.journal.ColumnNote;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a conversion wrote.
 *
 * @param rejects a file of the rejected lines, if any line was rejected
 * @param rejected how many lines were rejected
 */
public record ConversionResult(MergeResult result, @Nullable Path rejects, long rejected, List<ColumnNote> notes) {
    /** Holds, as a JSON object, the values of a row that did not fit their columns. */
    public static final String RESCUE_COLUMN = "_rescued_data";

    /**
     * What to write.
     *
     * @param model a Parquet file, of which only the footer is read, whose columns the outputs follow
     * @param pinned whether the outputs have exactly the model's columns
     * @param declared columns whose types the settings give
     * @param skipBytes by source, the raw bytes at its start that were rolled up before
     */
    public record Request(
            WriteOptions output,
            String journal,
            @Nullable Path model,
            boolean pinned,
            List<TemplateColumn> declared,
            Map<String, Long> skipBytes) {}
}
