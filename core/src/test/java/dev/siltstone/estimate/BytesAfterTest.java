package dev.siltstone.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.Codec;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceFile;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.job.Job;
import dev.siltstone.report.Folder;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BytesAfterTest {
    private static final Location TABLE = new Location("s3://lake/t/");
    private static final Instant NOW = Instant.EPOCH.plus(Duration.ofDays(1));

    private final MemoryStore store = new MemoryStore(1000, () -> Instant.EPOCH);
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Location> opened = new ArrayList<>();
    private int folders;

    @TempDir
    Path scratch;

    private RunEstimator estimator;

    @BeforeEach
    void start() {
        ObjectStore watched = new InterceptedStore(store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.OPEN) {
                opened.add(location);
            }
            return call.get();
        });
        estimator = new RunEstimator(watched, TestSettings.lake(), Fanout.SERIAL, scratch);
    }

    @ParameterizedTest
    @CsvSource({
        "500, 20, false",
        "20, 1000, false",
        "1000, 3, true",
        "1000, 1, false",
        "3, 20, false",
        "3, 3, true",
        "2, 20000, false"
    })
    void theEstimateIsCloseToARealMerge(int files, int rows, boolean wide) throws IOException {
        assertClose(files(files, () -> rows, wide), ".parquet");
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "GZIP", "ZSTD"})
    void soItIsForCompressedFilesAndEarlierOutputs(Codec codec) throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (byte[] file : files(100, () -> 20, false)) {
            files.add(merge(List.of(file), new WriteOptions(512 << 20, Long.MAX_VALUE, codec)));
        }
        assertClose(files, ".parquet");
        assertClose(files, "_merged-0001-1-0.parquet");
    }

    @Test
    void aLargeCompressedFileIsJudgedByPieces() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (byte[] file : files(2, () -> 45_000, false)) {
            files.add(merge(List.of(file), new WriteOptions(512 << 20, Long.MAX_VALUE, Codec.SNAPPY)));
        }

        assertClose(files, ".parquet");
        assertThat(opened).hasSize(32);
    }

    @Test
    void aSmallFirstFolderDoesNotSpeakForTheTable() throws IOException {
        assertClose(files(3, () -> 2, false), ".parquet");
        assertClose(files(300, () -> random.nextInt(1, 8), false), ".parquet");
        assertClose(files(300, () -> random.nextInt(30, 50), false), ".parquet");
        assertClose(files(3, () -> 2, false), ".parquet");
        assertClose(files(100, () -> (int) Math.pow(2000, random.nextDouble()), false), ".parquet");
    }

    @Test
    void filesWithNoRowsLeaveOnlyAFooter() throws IOException {
        assertClose(files(50, () -> 0, false), ".parquet");
    }

    @Test
    void aTableIsSampledOnceAndNoRowStaysOnTheDisk() {
        List<byte[]> files = files(200, () -> 5, false);
        estimate(files, ".parquet");
        estimate(files, ".parquet");

        assertThat(opened).hasSize(64);
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void filesAreTakenNotToShrinkIfTheSampleCannotBeWritten() {
        estimator = new RunEstimator(store, TestSettings.lake(), Fanout.SERIAL, scratch.resolve("missing"));
        List<byte[]> files = files(3, () -> 5, false);

        assertThat(estimate(files, ".parquet"))
                .isEqualTo(files.stream().mapToLong(file -> file.length).sum());
        assertThat(estimator.unsampled().get("t")).contains("missing", "writable");
    }

    private void assertClose(List<byte[]> files, String suffix) throws IOException {
        double real = merge(files, WriteOptions.DEFAULT).length;
        assertThat(estimate(files, suffix) / real).isBetween(1 / 1.5, 1.5);
    }

    private long estimate(List<byte[]> files, String suffix) {
        Location folder = TABLE.resolve("2024/03/%02d/".formatted(++folders));
        for (int index = 0; index < files.size(); index++) {
            store.put(folder.resolve("%05d%s".formatted(index, suffix)), files.get(index));
        }
        JobSpec spec = new JobSpec(new Folder("t", folder), TABLE, TestSettings.table(), false, NOW);
        return estimator
                .estimate(estimator.inspect(new Job.Compact(spec, null), NOW))
                .bytesAfter();
    }

    private List<byte[]> files(int count, IntSupplier rows, boolean wide) {
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    Instant time = Instant.EPOCH.plusSeconds(60L * (index + 1));
                    return wide
                            ? SampleFiles.wideFile(random.nextLong(), rows.getAsInt(), time)
                            : SampleFiles.changeFile(random.nextLong(), rows.getAsInt(), time);
                })
                .toList();
    }

    private byte[] merge(List<byte[]> files, WriteOptions options) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "real");
        List<SourceFile> sources = new ArrayList<>();
        for (byte[] file : files) {
            sources.add(SourceFile.of(Files.write(folder.resolve(sources.size() + ".parquet"), file)));
        }
        List<MergeResult.Merged> outputs = new ParquetMerger(Fanout.SERIAL)
                .merge(sources, options, "journal", folder)
                .outputs();
        assertThat(outputs).hasSize(1);
        return Files.readAllBytes(outputs.get(0).file());
    }
}
