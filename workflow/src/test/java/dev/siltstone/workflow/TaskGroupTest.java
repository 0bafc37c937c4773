package dev.siltstone.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.estimate.FolderSize;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.report.FolderReport;
import dev.siltstone.store.Location;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskGroupTest {
    private static final WorkflowRun RUN = new WorkflowRun(Execution.STATE, "shared");
    private static final StepFailure TIMED_OUT = new StepFailure("Sandbox.Timedout", "late");

    private final MemoryStore store = new MemoryStore();
    private final Random random = new Random(1);

    @TempDir
    Path scratch;

    @Test
    void smallFoldersShareThreeInvocationsAndEachHasItsOwnOutcome() {
        List<FolderTask> tasks = tasks(5);
        TaskGroup group = TaskGroup.of(tasks, TaskGroup.Sharing.AT_ONCE);

        for (JobProgress.Step step : List.of(JobProgress.Step.BACK_UP, JobProgress.Step.MERGE, JobProgress.Step.SWAP)) {
            assertThat(group.next()).isEqualTo(step);
            group = group.advance(Fanout.ofThreads(4), this::step);
        }

        assertThat(group.next()).isEqualTo(JobProgress.Step.DONE);
        assertThat(tasks)
                .allSatisfy(task -> assertThat(outcome(task).totals().filesIn()).isEqualTo(2));
    }

    @Test
    void anInvocationPerformsOnlyTheStepOfItsFunction() {
        List<FolderTask> tasks = tasks(2);
        TaskGroup group = TaskGroup.of(List.of(step(tasks.get(0)), tasks.get(1)), TaskGroup.Sharing.AT_ONCE);

        assertThat(group.advance(Fanout.SERIAL, this::step).tasks())
                .extracting(task -> task.progress().next())
                .containsExactly(JobProgress.Step.SWAP, JobProgress.Step.BACK_UP);
    }

    @ParameterizedTest
    @CsvSource({"BACK_UP, false", "MERGE, false", "SWAP, false", "BACK_UP, true", "MERGE, true", "SWAP, true"})
    void aFolderThatKeepsFailingOrKillsItsFunctionFailsAlone(JobProgress.Step failsAt, boolean kills) {
        List<FolderTask> tasks = tasks(4);
        FolderTask bad = tasks.get(1);
        UnaryOperator<FolderTask> step = task -> {
            if (task.outcome().equals(bad.outcome()) && task.progress().next() == failsAt && task.failure() == null) {
                if (kills) {
                    throw new OutOfMemoryError();
                }
                throw InterceptedStore.failure(StoreException.Kind.OUTCOME_UNKNOWN, task.outcome());
            }
            return step(task);
        };

        TaskGroup group = TaskGroup.of(tasks, TaskGroup.Sharing.IN_TURN);
        for (int invocation = 0; invocation < 30 && !group.tasks().isEmpty(); invocation++) {
            try {
                group = group.advance(Fanout.SERIAL, step);
            } catch (StoreException | OutOfMemoryError caught) {
                group = new TaskGroup(group.tasks(), group.next(), group.sharing(), group.size(), TIMED_OUT);
            }
        }

        for (FolderTask task : tasks) {
            boolean isBad = task.equals(bad);
            assertThat(outcome(task).notes()).hasSize(isBad ? 1 : 0);
            assertThat(outcome(task).totals().filesIn()).isEqualTo(isBad ? 0 : 2);
            assertThat(store.files(task.job().folder().location())).hasSize(isBad ? 2 : 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "3, 1, 32, 16",
        "2000, 17, 2, 5",
        "2000, 17, 10, 4",
        "2000, 17, 32, 1",
        "2000, 490, 2, 1",
        "20000, 1, 2, 1"
    })
    void foldersShareAChildAsFarAsTheirSizeAndTheMapsSlotsAllow(int files, long megabytes, int children, int most) {
        List<TaskGrouper.Sized> sized = tasks(40).stream()
                .map(task -> new TaskGrouper.Sized(task, new FolderSize(files, megabytes << 20)))
                .toList();

        List<TaskGroup> groups = TaskGrouper.group(sized, children);

        assertThat(groups.get(0).size()).isEqualTo(most);
        assertThat(groups).hasSize((40 + most - 1) / most);
    }

    @Test
    void aWaveTakesItsTablesInTurn() {
        List<TaskGrouper.Sized> sized = Stream.of("a", "a", "a", "a", "b", "b")
                .map(table -> Execution.job(table, Execution.ROOT.resolve(table + "/day/"), TestLake.SETTINGS))
                .map(job -> new TaskGrouper.Sized(
                        new FolderTask(RUN, job, job.start(), RUN.outcome(1, 0), null), FolderSize.UNKNOWN))
                .toList();

        assertThat(TaskGrouper.group(sized, 2))
                .extracting(group -> group.tasks().get(0).job().folder().table())
                .containsExactly("a", "b", "a", "a", "b", "a");
    }

    private List<FolderTask> tasks(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    Location folder = Execution.ROOT.resolve("loans/a/" + (1980 + index) + "/03/05/");
                    for (String name : TimedRun.TWO_FILES) {
                        store.put(folder.resolve(name), LineMerger.file("A", List.of(name)));
                    }
                    return new FolderTask(RUN, Execution.job(folder), JobProgress.START, RUN.outcome(1, index), null);
                })
                .toList();
    }

    private FolderTask step(FolderTask task) {
        WorkerEnvironment worker = new WorkerEnvironment(
                store, Execution.STATE, InstantSource.fixed(Execution.NOW), random, Fanout.SERIAL, RUN::id, scratch);
        return task.advance(new TestRunner(worker, new LineMerger()).runner(), 1)
                .recordIfEnded(store);
    }

    private FolderReport outcome(FolderTask task) {
        return WorkflowRun.read(store, task.outcome(), FolderTask.class).report();
    }
}
