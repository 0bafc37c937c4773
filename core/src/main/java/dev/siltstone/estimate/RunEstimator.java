package dev.siltstone.estimate;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchJob;
import dev.siltstone.batch.JobPreview;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.lake.DateFolder;
import dev.siltstone.lake.Table;
import dev.siltstone.store.ObjectStore;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;

/** Estimates a run's result and its use of AWS, from each folder's listing and a sample of each table. It writes only temporary files. */
public final class RunEstimator {
    private final ObjectStore store;
    private final LakeConfig config;
    private final Fanout requests;
    private final JobPreview preview;
    private final Path scratch;
    private final Map<String, TableSampler> samplers = new LinkedHashMap<>();
    private boolean hasBatch;

    public RunEstimator(ObjectStore store, LakeConfig config, Fanout requests, Path scratch) {
        this.store = store;
        this.config = config;
        this.requests = requests;
        this.scratch = scratch;
        this.preview = new JobPreview(store, config.state(), requests);
    }

    /** For many threads at once. A failure ends in the plan's notes. */
    public FolderEstimator inspect(BatchJob job, Instant now) {
        LocalDate day = DateFolder.of(
                        config,
                        new Table(job.folder().table(), job.spec().table()),
                        job.folder().location())
                .map(name -> name.start().toLocalDate())
                .orElse(null);
        return new FolderEstimator(job, day, preview, now);
    }

    /** For one thread, in the folders' order, so that a table's sample is always the same files. */
    public RunEstimate estimate(FolderEstimator folder) {
        RunEstimate estimate = folder.estimate(samplers.computeIfAbsent(
                folder.plan().folder().table(), table -> new TableSampler(store, requests, scratch)));
        if (hasBatch || folder.plan().mergeFiles() == 0) {
            return estimate;
        }
        hasBatch = true;
        return estimate.plus(RunEstimate.of(BilledUsage.of(BatchRequests.FIRST_BATCH)));
    }

    /** The tables whose files could not be read, and are taken not to shrink, each with why. */
    public Map<String, String> unsampled() {
        Map<String, String> unsampled = new LinkedHashMap<>();
        samplers.forEach((table, sampler) -> sampler.failure().ifPresent(why -> unsampled.put(table, why)));
        return unsampled;
    }
}
