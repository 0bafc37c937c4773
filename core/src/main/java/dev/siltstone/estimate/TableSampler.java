package dev.siltstone.estimate;

import dev.siltstone.Fanout;
import dev.siltstone.SiltstoneException;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads a bounded sample of each {@link SizeClass} of one table. For one thread. */
final class TableSampler {
    private static final int MOST_FILES = 64;
    private static final long ENOUGH_BYTES = 1 << 20;

    /** The pieces in which {@link #ENOUGH_BYTES} are read from a large file, so as to meet all its large columns. */
    private static final int PIECES = 32;

    /** A sample gives way to one of this many times the files, so a small first folder does not speak for the table. */
    private static final int GROWTH = 3;

    private record Sampled(int files, SizeModel model) {}

    private final ObjectStore store;
    private final Fanout requests;
    private final Path scratch;
    private final Map<SizeClass, Sampled> sampled = new HashMap<>();
    private @Nullable String failure;

    TableSampler(ObjectStore store, Fanout requests, Path scratch) {
        this.store = store;
        this.requests = requests;
        this.scratch = scratch;
    }

    /** Files of one size class, spread evenly over those given, since a night's files differ from a day's. */
    static List<StoredObject> sampleOf(List<StoredObject> files) {
        long meanSize = files.stream().mapToLong(StoredObject::size).sum() / files.size();
        int count = (int) Math.min(Math.min(MOST_FILES, files.size()), Math.max(1, ENOUGH_BYTES / (meanSize + 1)));
        return IntStream.range(0, count)
                .mapToObj(index -> files.get((int) ((index + 0.5) * files.size() / count)))
                .toList();
    }

    /** Reads the sample unless an earlier one will do. After a failure, nothing more is read. */
    void offer(SizeClass sizeClass, List<StoredObject> sample, WriteOptions options) {
        Sampled earlier = sampled.get(sizeClass);
        if (failure != null || !sizeClass.shrinks() || (earlier != null && sample.size() < GROWTH * earlier.files())) {
            return;
        }
        try {
            SizeModel model = sizeClass.isFetchedWhole()
                    ? SampleMerge.of(
                            read(sample, file -> store.readRange(file.version(), 0, (int) file.size())),
                            options,
                            scratch)
                    : CompressionRatios.of(piecesOf(sample.get(0)), options.codec());
            sampled.put(sizeClass, new Sampled(sample.size(), model));
        } catch (SiltstoneException e) {
            failure = String.valueOf(e.getMessage());
        } catch (IOException e) {
            failure = "Could not merge a sample in " + scratch + ": " + e
                    + ". Make that folder writable, with some free space.";
        }
    }

    SizeModel model(SizeClass sizeClass) {
        Sampled found = sampled.get(sizeClass);
        return found == null ? CompressionRatios.NONE : found.model();
    }

    /** Why some of the table's files are taken not to shrink. */
    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    private List<byte[]> piecesOf(StoredObject file) {
        int length = (int) (ENOUGH_BYTES / PIECES);
        List<Long> offsets = LongStream.range(0, PIECES)
                .mapToObj(piece -> (2 * piece + 1) * (file.size() - length) / (2 * PIECES))
                .toList();
        return read(offsets, offset -> store.readRange(file.version(), offset, length));
    }

    /** A file that has gone since the listing is left out. */
    private <T> List<byte[]> read(List<T> items, Function<T, Optional<byte[]>> reader) {
        return requests.map(items, reader).stream().flatMap(Optional::stream).toList();
    }
}
