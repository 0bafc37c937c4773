package dev.siltstone.job.rollup;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.config.DeclaredColumn;
import dev.siltstone.config.Landing;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.store.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a landing folder's JSON Lines go, as Parquet.
 *
 * @param destination the day's or the hour's folder in the target
 * @param table the target, whose earlier files say what the columns are
 * @param schema the Parquet file to which the columns are pinned instead
 * @param hourFolder if the landing folder is an hour's, the folder of that hour in the target, used or not
 * @param hoursBefore how many hours the jobs just before this one roll up into its destination
 */
public record RollupTarget(
        Location destination,
        Location table,
        @Nullable Location schema,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<DeclaredColumn> columns,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Location hourFolder,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int hoursBefore) {
    public RollupTarget(Location destination, Location table, @Nullable Location schema) {
        this(destination, table, schema, List.of(), null, 0);
    }

    static RollupTarget ofDay(Landing landing, Location day, int hoursBefore) {
        return new RollupTarget(
                landing.inTarget(day), landing.target(), landing.schema(), landing.columns(), null, hoursBefore);
    }

    static RollupTarget ofHour(Landing landing, Location hour) {
        Location own = landing.inTarget(hour);
        return new RollupTarget(
                landing.mergeHours() ? own.parent() : own,
                landing.target(),
                landing.schema(),
                landing.columns(),
                own,
                0);
    }

    /** An hour that goes into its day's folder leaves that to the day's job, so that the day is merged once. */
    boolean mergesOutputs() {
        return hourFolder == null || hourFolder.equals(destination);
    }

    /** Where the landing folder's earlier batches are filed. For an hour, that depends on the settings of their time. */
    List<Location> journalFolders() {
        return hourFolder == null ? List.of(destination) : List.of(hourFolder, hourFolder.parent());
    }

    /** Sorting and order columns are left to the merge that follows, which sees from the names that they are lacking. */
    ConversionResult.Request request(
            WriteOptions settings, String journal, @Nullable Path model, Map<String, Long> skipBytes) {
        return new ConversionResult.Request(
                settings.withClustering(null, settings.blooms()).withOrderColumns(false),
                journal,
                model,
                schema != null,
                columns.stream().map(DeclaredColumn::template).toList(),
                skipBytes);
    }
}
