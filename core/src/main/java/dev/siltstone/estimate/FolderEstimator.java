package dev.siltstone.estimate;

import dev.siltstone.batch.BatchJob;
import dev.siltstone.batch.BatchPlan;
import dev.siltstone.batch.FolderPlan;
import dev.siltstone.batch.JobPreview;
import dev.siltstone.config.TableConfig;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.plan.MergePlan;
import dev.siltstone.store.StoredObject;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one folder's listing shows of the work there. It keeps few of the files, since many folders are in flight. */
public final class FolderEstimator {
    /** Fitted to the benchmark's two days, with the fixed part taken as a second of requests that wait for each other. */
    private static final double GIGABYTE_SECONDS_A_BATCH = 2.5;

    private static final double GIGABYTE_SECONDS_A_FILE = 0.0047;
    private static final double GIGABYTE_SECONDS_A_BYTE = 0.0294 / 1e6;
    private static final int STEPS_A_BATCH = 3;

    /** A group's files of one size class. */
    private record ClassTotal(SizeClass sizeClass, long files, long bytes) {}

    /**
     * Neighbours that would be replaced.
     *
     * @param asIs whether they are only copied
     */
    private record Group(
            long files,
            long bytes,
            long mergedFiles,
            List<ClassTotal> classes,
            long gets,
            long otherListings,
            boolean asIs,
            boolean beforeLock) {
        /** The bytes of the outputs, if ties split the files among so many. */
        long mergedBytes(TableSampler sampler, long outputs) {
            double pages = 0;
            long footer = 0;
            for (ClassTotal total : classes) {
                SizeModel model = sampler.model(total.sizeClass());
                double shares = Math.min(outputs, total.files());
                pages += shares * model.mergedBytes(total.files() / shares, total.bytes() / shares);
                footer = Math.max(footer, model.footerBytes());
            }
            return Math.round(pages) + outputs * footer;
        }

        long archivedBytes(TableSampler sampler) {
            return Math.round(classes.stream()
                    .mapToDouble(total ->
                            total.bytes() * sampler.model(total.sizeClass()).archived())
                    .sum());
        }

        long batches() {
            return Math.max(parts(files, BatchLimits.DEFAULT.files()), parts(bytes, BatchLimits.DEFAULT.bytes()));
        }
    }

    private final TableConfig settings;
    private final List<Group> groups = new ArrayList<>();
    private final FolderPlan plan;
    private final boolean plansWholeFolder;
    private final boolean previewed;
    private final FolderSize size;
    private final Map<SizeClass, List<StoredObject>> sizeSamples = new LinkedHashMap<>();
    private List<StoredObject> tieSample = List.of();
    private long objects;
    private long scanGets;
    private boolean hasPast;
    private boolean hasOutput;
    private double tiedShare;

    FolderEstimator(BatchJob job, @Nullable LocalDate day, JobPreview preview, Instant now) {
        settings = job.spec().config();
        plansWholeFolder = job.plansWholeFolder();
        previewed = job.preview() != null;
        plan = preview.plan(job, now, part -> add(job, part)).on(day);
        size = FolderSize.of(job, plan);
    }

    private void add(BatchJob job, BatchPlan part) {
        objects += part.files().size();
        scanGets += ScanRequests.gets(part.files());
        hasPast |= !part.journals().isEmpty();
        hasOutput |= part.files().stream().anyMatch(file -> FileNames.isMerged(file.name()));
        part.plan().groups().forEach(group -> add(group, job.otherListingsFor(group), part.exactOutputs() != null));
    }

    public FolderSize size() {
        return size;
    }

    public FolderPlan plan() {
        return plan;
    }

    List<StoredObject> tieSample() {
        return tieSample;
    }

    WriteOptions output() {
        return settings.output();
    }

    /** Takes the share of neighbouring files that a tie keeps apart. */
    void expectTies(double share) {
        tiedShare = share;
    }

    RunEstimate estimate(TableSampler sampler) {
        sizeSamples.forEach((sizeClass, sample) -> sampler.offer(sizeClass, sample, output()));
        if (plan.files() == 0) {
            return RunEstimate.of(BilledUsage.of(previewed ? RequestCounts.NONE : RequestCounts.listing(objects)));
        }
        long filesAfter = plan.files();
        long bytesAfter = plan.bytes();
        long getsAfter = scanGets;
        long batches = 0;
        BilledUsage usage = BilledUsage.NONE;
        for (Group group : groups) {
            long fewestOutputs = 1 + Math.round(tiedShare * (group.files() - 1));
            long bytes = group.asIs() ? group.bytes() : group.mergedBytes(sampler, fewestOutputs);
            long outputs = group.asIs()
                    ? group.files()
                    : Math.max(parts(bytes, settings.output().targetSize()), fewestOutputs);
            usage = usage.plus(work(group, outputs, objects - plan.files() + filesAfter, batches, sampler));
            batches += group.batches();
            filesAfter += outputs - group.files();
            bytesAfter += bytes - group.bytes();
            getsAfter += outputs * ScanRequests.gets(bytes / outputs) - group.gets();
        }
        long objectsAfter = objects - plan.files() + filesAfter;
        // The last look finds nothing to do, and asks no journal about a folder that is one output. There is none if
        // one batch took the whole folder, or the search has seen that it is finished.
        RequestCounts lastLook = (previewed && batches == 0) || (plansWholeFolder && batches == 1 && objectsAfter == 1)
                ? RequestCounts.NONE
                : filesAfter == 1 && (batches > 0 || hasOutput)
                        ? RequestCounts.listing(objectsAfter)
                        : BatchRequests.planning(objectsAfter, hasPast || batches > 0);
        return new RunEstimate(
                filesAfter,
                bytesAfter,
                RequestCounts.listing(objects).plus(RequestCounts.gets(scanGets)),
                RequestCounts.listing(objectsAfter).plus(RequestCounts.gets(getsAfter)),
                usage.plus(new BilledUsage(
                        lastLook,
                        0,
                        batches == 0 ? 0 : BilledUsage.transitionsOf(STEPS_A_BATCH * batches, size.share()),
                        0)));
    }

    private BilledUsage work(Group group, long outputs, long listed, long earlierBatches, TableSampler sampler) {
        long batches = group.batches();
        boolean past = hasPast || earlierBatches > 0;
        RequestCounts requests = BatchRequests.of(
                        Math.min(listed, BatchLimits.DEFAULT.files()),
                        past,
                        parts(group.files(), batches),
                        parts(outputs, batches),
                        group.beforeLock(),
                        settings.backup())
                .times(batches)
                .plus(BatchRequests.planning(Math.min(listed, BatchLimits.DEFAULT.files()), past)
                        .times(previewed && earlierBatches == 0 ? batches - 1 : batches))
                .plus(BatchRequests.remerging(group.mergedFiles()))
                .plus(RequestCounts.lists(2 * group.otherListings()))
                // The swap before this batch has looked too.
                .plus(earlierBatches > 0 ? BatchRequests.planning(listed, true) : RequestCounts.NONE);
        return new BilledUsage(
                requests,
                batches * GIGABYTE_SECONDS_A_BATCH
                        + group.files() * GIGABYTE_SECONDS_A_FILE
                        + group.bytes() * GIGABYTE_SECONDS_A_BYTE,
                0,
                settings.backup() ? group.archivedBytes(sampler) : 0);
    }

    private void add(MergePlan.FileGroup group, long otherListings, boolean asIs) {
        List<ClassTotal> classes = new ArrayList<>();
        group.files().stream()
                .collect(Collectors.groupingBy(SizeClass::of, LinkedHashMap::new, Collectors.toList()))
                .forEach((sizeClass, files) -> {
                    classes.add(new ClassTotal(
                            sizeClass,
                            files.size(),
                            files.stream().mapToLong(StoredObject::size).sum()));
                    if (!asIs) {
                        sizeSamples.merge(
                                sizeClass,
                                TableSampler.sampleOf(files),
                                BinaryOperator.maxBy(Comparator.comparingInt(List::size)));
                    }
                });
        groups.add(new Group(
                group.files().size(),
                group.bytes(),
                group.files().stream()
                        .filter(file -> FileNames.isMerged(file.name()))
                        .count(),
                classes,
                ScanRequests.gets(group.files()),
                otherListings,
                asIs,
                FileNames.sortsBeforeLock(
                        group.files().get(group.files().size() - 1).name())));
        if (tieSample.isEmpty() && !asIs) {
            tieSample = TieEstimator.sampleOf(group.files());
        }
    }

    private static long parts(long whole, long most) {
        return Math.max(0, whole - 1) / most + 1;
    }
}
