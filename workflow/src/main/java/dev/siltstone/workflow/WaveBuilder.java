package dev.siltstone.workflow;

import dev.siltstone.batch.FolderPlan;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.estimate.FolderSize;
import dev.siltstone.job.Job;
import dev.siltstone.report.FolderReport;
import dev.siltstone.report.Note;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.WriteCondition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a wave: tasks for the Map, and what is known without one. */
final class WaveBuilder {
    private final WorkflowRun run;
    private final int number;
    private final int tables;
    private final Pace pace;
    private final List<TaskGrouper.Sized> tasks = new ArrayList<>();
    private final List<TaskGroup> continued = new ArrayList<>();
    private final List<FolderPlan> plans = new ArrayList<>();
    private final List<FolderReport> idle = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final long listedBefore;
    private int size;
    private long listed;
    private long taken;
    private @Nullable Instant until;

    WaveBuilder(WorkflowRun run, int number, RunPosition.Count before, Pace pace) {
        this.pace = pace;
        this.run = run;
        this.number = number;
        this.tables = before.tables();
        this.listedBefore = before.listed();
        this.taken = before.taken();
    }

    /** How many folders have needed work in the run so far. */
    long taken() {
        return taken;
    }

    /** Those that its child executions will perform. */
    List<Job> jobs() {
        return tasks.stream().map(one -> one.task().job()).toList();
    }

    /** A task reports its plan's notes itself, so they are kept only for a job that gets no task. */
    void addListed(Job job, FolderPlan plan, FolderSize work, boolean dryRun) {
        listed++;
        taken += plan.hasWork() ? 1 : 0;
        if (plan.hasWork() && dryRun) {
            plans.add(plan);
        } else if (plan.hasWork()) {
            addTask(job, job.start().after(plan), work);
        } else if (!plan.notes().isEmpty()) {
            idle.add(new FolderReport(plan.folder(), Totals.NONE, plan.notes()));
        }
    }

    /** A job that finishes an earlier run's batch. */
    void addResuming(Job job) {
        addTask(job, job.start(), FolderSize.UNKNOWN);
    }

    /** Resumes tasks of one group of the previous wave: together after their wait or, if one has failed, by giving up on it alone. */
    void addContinued(List<FolderTask> parked, TaskGroup.Sharing sharing) {
        List<FolderTask> resumed = new ArrayList<>();
        for (FolderTask task : parked) {
            if (task.failure() == null) {
                resumed.add(newTask(task.job(), task.progress().resumed()));
            } else {
                continued.add(TaskGroup.of(
                        List.of(newTask(task.job(), task.progress()).failing(task.failure())), TaskGroup.Sharing.NONE));
            }
        }
        if (!resumed.isEmpty()) {
            continued.add(TaskGroup.of(resumed, sharing));
        }
    }

    void waitUntil(Instant time) {
        until = time;
    }

    void addNotes(List<Note> more) {
        notes.addAll(more);
    }

    /**
     * Stores the wave.
     *
     * @param searched how many tables have given their jobs
     * @param waiting the jobs that no wave has taken yet
     * @param stop why no wave follows, although work remains
     */
    RunPosition write(ObjectStore store, int searched, List<PendingJob> waiting, RunSummary.@Nullable Stop stop) {
        boolean last = stop != null || (searched == tables && waiting.isEmpty());
        if (!last && !waiting.isEmpty()) {
            store.write(run.waiting(number), waiting, WriteCondition.NONE);
        }
        Location file = run.tasks(number);
        Pace paced = tasks.isEmpty() ? pace : pace.doing(work());
        store.write(
                file,
                Stream.concat(continued.stream(), TaskGrouper.group(tasks, paced.children()).stream())
                        .toList(),
                WriteCondition.NONE);
        store.write(run.listed(number), new WaveReport(listed, plans, idle, notes), WriteCondition.NONE);

        RunPosition.Count total = new RunPosition.Count(tables, searched, listedBefore + listed, taken);
        RunPosition.Wave wave = new RunPosition.Wave(number, size, file.key(), total, stop, until);
        store.write(run.latestWave(), wave, WriteCondition.NONE);
        return RunPosition.at(run, wave, last ? null : new RunPosition.Cursor(searched, waiting.size()), paced);
    }

    private WorkAmount work() {
        return tasks.stream()
                .collect(Collectors.toMap(TaskGrouper.Sized::table, one -> WorkAmount.of(one.size()), WorkAmount::plus))
                .values()
                .stream()
                .reduce(WorkAmount.NONE, WorkAmount::beside);
    }

    private void addTask(Job job, JobProgress start, FolderSize work) {
        tasks.add(new TaskGrouper.Sized(newTask(job, start), work));
    }

    private FolderTask newTask(Job job, JobProgress progress) {
        return new FolderTask(run, job, progress, run.outcome(number, size++), null);
    }
}
