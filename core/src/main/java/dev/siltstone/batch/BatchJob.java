package dev.siltstone.batch;

import dev.siltstone.commit.RewriteOutput;
import dev.siltstone.plan.MergePlan;
import dev.siltstone.report.Folder;
import dev.siltstone.store.Location;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A job as the runner, the guards and the drivers see it: a planner and a rewriter. The defaults describe a job that
 * replaces a folder's files where they are.
 */
public interface BatchJob {
    JobSpec spec();

    BatchPlanner planner(PlanContext context);

    /** Makes the outputs of a batch that this job planned, from the batch's archive. */
    RewriteOutput rewrite(RewriteContext context) throws IOException;

    default Folder folder() {
        return spec().folder();
    }

    /** What the job would do, if the search that found it has seen enough to tell. */
    default @Nullable FolderPlan preview() {
        return null;
    }

    default JobProgress start() {
        FolderPlan preview = preview();
        if (preview == null) {
            return JobProgress.START;
        }
        return preview.hasWork() ? JobProgress.START.after(preview) : JobProgress.START.done(preview.notes());
    }

    /** What no other job of the run may work on at the same time. */
    default LockScope lockScope() {
        return new LockScope(folder().location(), false);
    }

    /** The folder of the table that it writes to. */
    default Location changedTable() {
        return spec().table();
    }

    /** For an estimate: how many listings of other folders it takes to plan a group. */
    default int otherListingsFor(MergePlan.FileGroup group) {
        return 0;
    }

    /** Whether a plan whose batch takes all of its files has seen all that the job has to do. */
    default boolean plansWholeFolder() {
        return false;
    }

    /** Whether an input of this name was written by an earlier job of the run, whose totals count its rows. */
    default boolean isFromEarlierJob(String name) {
        return false;
    }

    /** Whether it only reads its own folder. */
    default boolean keepsInputs() {
        return false;
    }

    /** Whether it replaces merged files with their originals. Another run cannot finish such a job for it. */
    default boolean undoesBatches() {
        return false;
    }

    /** Whether its batches wait for queries to end. */
    default boolean usesCatalogSwap() {
        return false;
    }
}
