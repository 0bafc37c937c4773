package dev.siltstone.estimate;

import dev.siltstone.Fanout;
import dev.siltstone.SiltstoneException;
import dev.siltstone.format.merge.TieSampler;
import dev.siltstone.lake.StoredFooters;
import dev.siltstone.plan.TieNotes;
import dev.siltstone.report.Note;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Estimates how often ties split a table's files, from one sample of each table. For one thread. */
public final class TieEstimator {
    private static final int MOST_FILES = 16;
    private static final long ENOUGH_BYTES = 1 << 20;

    private final ObjectStore store;
    private final Fanout requests;
    private final Path scratch;
    private final Map<String, Double> shares = new HashMap<>();

    public TieEstimator(ObjectStore store, Fanout requests, Path scratch) {
        this.store = store;
        this.requests = requests;
        this.scratch = scratch;
    }

    /** The first of DMS's own files that are cheap to fetch. */
    static List<StoredObject> sampleOf(List<StoredObject> files) {
        List<StoredObject> sample = new ArrayList<>();
        long bytes = 0;
        for (StoredObject file : files) {
            if (sample.size() == MOST_FILES || bytes >= ENOUGH_BYTES) {
                break;
            }
            SizeClass sizeClass = SizeClass.of(file);
            if (sizeClass.isFetchedWhole() && !sizeClass.merged()) {
                sample.add(file);
                bytes += file.size();
            }
        }
        return sample;
    }

    /** Tells the estimator what share of ties to expect. It gives a note if this is its table's sample, and that has a tie. */
    public List<Note> inform(FolderEstimator folder) {
        String table = folder.plan().folder().table();
        List<StoredObject> sample = folder.tieSample();
        List<Note> notes = new ArrayList<>();
        if (sample.size() > 1 && folder.output().splitsTies() && !shares.containsKey(table)) {
            List<String> splits = splits(folder);
            shares.put(table, splits.size() / (sample.size() - 1.0));
            sample.stream()
                    .filter(file -> splits.contains(file.name()))
                    .findFirst()
                    .ifPresent(file -> notes.add(
                            TieNotes.sampled(file.location(), splits.size(), sample.size(), folder.output())));
        }
        folder.expectTies(shares.getOrDefault(table, 0.0));
        return notes;
    }

    private List<String> splits(FolderEstimator folder) {
        List<StoredObject> sample = folder.tieSample();
        try {
            if (!new StoredFooters(store).isChangeFile(sample.get(sample.size() - 1))) {
                return List.of();
            }
            List<Optional<byte[]>> read =
                    requests.map(sample, file -> store.readRange(file.version(), 0, (int) file.size()));
            Map<String, byte[]> files = new LinkedHashMap<>();
            for (int index = 0; index < sample.size(); index++) {
                String name = sample.get(index).name();
                read.get(index).ifPresent(bytes -> files.put(name, bytes));
            }
            return TieSampler.splits(files, folder.output(), scratch);
        } catch (SiltstoneException | IOException e) {
            // A plan needs no more than a listing. The estimator reports the tables whose files cannot be read.
            return List.of();
        }
    }
}
