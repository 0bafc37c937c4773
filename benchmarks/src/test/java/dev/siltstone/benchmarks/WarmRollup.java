package dev.siltstone.benchmarks;

import dev.siltstone.Fanout;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.RowConverter;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.stream.jsonl.JsonToParquetConverter;
import dev.siltstone.testing.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** What {@link WarmMerge} is, for a folder of JSON Lines. */
public final class WarmRollup {
    private WarmRollup() {}

    /** Takes the engine, the folder to read and the folder to write. */
    public static void main(String[] arguments) throws Exception {
        Path from = Path.of(arguments[1]);
        Path to = Path.of(arguments[2]);
        String query = "FROM read_json(%s)".formatted(DuckDb.literal(from.resolve("*.jsonl")));
        WarmMerge.serve(arguments[0].equals(WarmMerge.DUCKDB) ? WarmMerge.duckDb(query, to) : siltstone(from, to), to);
    }

    private static Callable<Boolean> siltstone(Path from, Path to) {
        RowConverter converter = new JsonToParquetConverter(Fanout.ofThreads(WarmMerge.CORES));
        ConversionResult.Request request =
                new ConversionResult.Request(WriteOptions.DEFAULT, "benchmark", null, false, List.of(), Map.of());
        return () -> {
            converter.convert(WarmMerge.sources(from), request, to);
            return true;
        };
    }
}
