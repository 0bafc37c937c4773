package dev.siltstone.workflow;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.estimate.FolderSize;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.WriteCondition;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one child execution: the folders that it has yet to finish. They share its transitions and invocations.
 * An invocation performs one kind of step, since each kind has a function and a role of its own.
 *
 * @param next the step that is due, which is that of the first task
 * @param size how many tasks it began with
 * @param failure what the workflow caught when a step's retries ran out
 */
public record TaskGroup(
        List<FolderTask> tasks,
        JobProgress.Step next,
        Sharing sharing,
        int size,
        @Nullable StepFailure failure) {
    /** How its tasks share an invocation. */
    public enum Sharing {
        AT_ONCE,
        IN_TURN,
        /** Each has invocations and retries of its own, so that a failure is that folder's alone. */
        NONE
    }

    /**
     * What the definition hands to a step.
     *
     * @param retries how often the workflow has tried this invocation before
     */
    public record Request(TaskGroup group, int retries) {
        /** Leaves a sign for the tally, which slows the run down if there are many. */
        public void recordIfRetried(ObjectStore store) {
            if (retries > 0) {
                store.write(WorkflowRun.retried(group.tasks.get(0).outcome()), retries, WriteCondition.NONE);
            }
        }
    }

    static TaskGroup of(List<FolderTask> tasks, Sharing sharing) {
        FolderTask first = tasks.get(0);
        return new TaskGroup(tasks, first.progress().next(), sharing, tasks.size(), first.failure());
    }

    /**
     * Performs the step that is due for every task that is at that step or, after a failure, gives up on the first task.
     * Any failure of a shared invocation ends the sharing instead, and no folder.
     *
     * @param step advances one task, and stores its outcome if it ends
     */
    public TaskGroup advance(Fanout threads, UnaryOperator<FolderTask> step) {
        List<FolderTask> due =
                tasks.stream().filter(task -> task.progress().next() == next).toList();
        if (sharing == Sharing.NONE || due.size() == 1) {
            FolderTask first = tasks.get(0);
            FolderTask advanced = step.apply(failure == null ? first : first.failing(failure));
            return with(Stream.concat(Stream.of(advanced), tasks.stream().skip(1)), sharing);
        }
        if (failure != null) {
            return with(tasks.stream(), Sharing.NONE);
        }
        List<Optional<FolderTask>> results = threads.atMost(sharing == Sharing.AT_ONCE ? FolderSize.SMALL_AT_ONCE : 1)
                .map(due, task -> attempt(step, task));
        List<FolderTask> failed = IntStream.range(0, due.size())
                .filter(index -> results.get(index).isEmpty())
                .mapToObj(due::get)
                .toList();
        // A failed swap may have left its fence, so it is repeated first. Any other failure waits for the healthy
        // tasks.
        List<FolderTask> others = Stream.concat(
                        results.stream().flatMap(Optional::stream),
                        tasks.stream().filter(task -> task.progress().next() != next))
                .toList();
        return with(
                (next == JobProgress.Step.SWAP ? Stream.of(failed, others) : Stream.of(others, failed))
                        .flatMap(List::stream),
                failed.isEmpty() ? sharing : Sharing.NONE);
    }

    private static Optional<FolderTask> attempt(UnaryOperator<FolderTask> step, FolderTask task) {
        try {
            return Optional.of(step.apply(task));
        } catch (RuntimeException repeatedAlone) {
            return Optional.empty();
        }
    }

    private TaskGroup with(Stream<FolderTask> advanced, Sharing from) {
        List<FolderTask> left = advanced.filter(task -> !task.leavesChild()).toList();
        return new TaskGroup(
                left,
                left.isEmpty() ? JobProgress.Step.DONE : left.get(0).progress().next(),
                from,
                size,
                null);
    }
}
