package dev.siltstone.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.siltstone.batch.BatchJob;
import dev.siltstone.batch.BatchPlanner;
import dev.siltstone.batch.FolderPlan;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.batch.LockScope;
import dev.siltstone.batch.PlanContext;
import dev.siltstone.batch.RewriteContext;
import dev.siltstone.commit.RewriteOutput;
import dev.siltstone.job.compact.CompactPlanner;
import dev.siltstone.job.compact.DateFolderGaps;
import dev.siltstone.job.compact.TieredPlanner;
import dev.siltstone.job.copy.CopyPlanner;
import dev.siltstone.job.copy.CopyRewriter;
import dev.siltstone.job.merge.MergeRewriter;
import dev.siltstone.job.repartition.LooseMonth;
import dev.siltstone.job.repartition.RepartitionPlanner;
import dev.siltstone.job.restore.BatchDays;
import dev.siltstone.job.restore.RestorePlanner;
import dev.siltstone.job.restore.RestoreRewriter;
import dev.siltstone.job.rollup.RollupPlanner;
import dev.siltstone.job.rollup.RollupRewriter;
import dev.siltstone.job.rollup.RollupTarget;
import dev.siltstone.journal.Batch;
import dev.siltstone.journal.PartitionRedirect;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.MergePlan;
import dev.siltstone.store.Location;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of job. Each record holds what its kind needs beyond the {@link JobSpec}, and leads to the planner and the
 * rewriter in that kind's package. A job travels between workflow states as JSON.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
public sealed interface Job extends BatchJob {
    @Override
    default RewriteOutput rewrite(RewriteContext context) throws IOException {
        return new MergeRewriter(context, spec().config()).merge();
    }

    /** Where it puts JSON Lines as Parquet, if that is its work. */
    default Optional<RollupTarget> rollupTarget() {
        return Optional.empty();
    }

    /**
     * Merges a folder's files where they are.
     *
     * @param redirect the partition to redirect, if the files are swapped through the catalog
     */
    record Compact(
            JobSpec spec,
            @Nullable PartitionRedirect redirect,
            @Nullable FolderPlan preview) implements Job {
        public Compact(JobSpec spec, @Nullable PartitionRedirect redirect) {
            this(spec, redirect, null);
        }

        @Override
        public BatchPlanner planner(PlanContext context) {
            return new CompactPlanner(context, redirect);
        }

        @Override
        public boolean plansWholeFolder() {
            return true;
        }

        @Override
        public boolean usesCatalogSwap() {
            return redirect != null;
        }
    }

    /**
     * Merges, where they are, the files of a folder that has no date and so never stops growing.
     *
     * @param datePattern in a table's own folder, how its date folders are spelled or would be
     */
    record CompactInTiers(JobSpec spec, @Nullable String datePattern) implements Job {

        @Override
        public BatchPlanner planner(PlanContext context) {
            return new TieredPlanner(context, datePattern);
        }

        @Override
        public int otherListingsFor(MergePlan.FileGroup group) {
            return datePattern == null
                    ? 0
                    : DateFolderGaps.prefixes(datePattern, group).size();
        }
    }

    /**
     * Keeps a merged copy of a folder in another tree.
     *
     * @param inTiers whether the folder has no date, and a run is to leave most of its copy alone
     */
    record Copy(JobSpec spec, Location destination, Location changedTable, boolean inTiers) implements Job {
        @Override
        public BatchPlanner planner(PlanContext context) {
            return new CopyPlanner(context, destination, inTiers);
        }

        @Override
        public RewriteOutput rewrite(RewriteContext context) throws IOException {
            return CopyRewriter.rewrite(context, spec.config());
        }

        @Override
        public LockScope lockScope() {
            return new LockScope(destination, false);
        }

        @Override
        public boolean keepsInputs() {
            return true;
        }
    }

    /** Merges one month of the files that lie loose in a table's own folder into its date folders. */
    record Repartition(JobSpec spec, LooseMonth month) implements Job {
        @Override
        public BatchPlanner planner(PlanContext context) {
            return new RepartitionPlanner(context, month);
        }

        @Override
        public LockScope lockScope() {
            return new LockScope(spec.table(), true);
        }
    }

    /** Turns a day's JSON Lines into Parquet. It has the target to itself, since it takes its columns from other days. */
    record Rollup(JobSpec spec, RollupTarget target) implements Job {
        @Override
        public BatchPlanner planner(PlanContext context) {
            return new RollupPlanner(context, target);
        }

        @Override
        public RewriteOutput rewrite(RewriteContext context) throws IOException {
            return RollupRewriter.rewrite(context, spec.config(), target);
        }

        @Override
        public LockScope lockScope() {
            return new LockScope(target.table(), true);
        }

        @Override
        public boolean isFromEarlierJob(String name) {
            return target.hoursBefore() > 0 && FileNames.isOutputSince(Batch.numberAt(spec.runStart()), name);
        }

        @Override
        public Location changedTable() {
            return target.table();
        }

        @Override
        public Optional<RollupTarget> rollupTarget() {
            return Optional.of(target);
        }
    }

    /**
     * Puts a folder's originals back: all of them, or those of the batches that ended after a time.
     *
     * @param days in a folder with no date, those whose files are wanted
     */
    record Restore(
            JobSpec spec, @Nullable Instant asOf, @Nullable BatchDays days, LockScope lockScope) implements Job {
        @Override
        public BatchPlanner planner(PlanContext context) {
            return new RestorePlanner(context, asOf, days);
        }

        @Override
        public RewriteOutput rewrite(RewriteContext context) throws IOException {
            return new RestoreRewriter(context).rewrite();
        }

        @Override
        public boolean undoesBatches() {
            return true;
        }
    }

    /** Finishes or gives up one batch, of any kind, that an earlier run left. It plans no other. */
    record Resume(JobSpec spec, Location journal, boolean usesCatalogSwap) implements Job {
        @Override
        public BatchPlanner planner(PlanContext context) {
            return Stream::empty;
        }

        @Override
        public JobProgress start() {
            return JobProgress.START.finishing(journal);
        }
    }
}
