package dev.siltstone.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.job.Job;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.FileNames;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.store.Location;
import dev.siltstone.store.StoredObject;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderTaskTest {
    private static final Location DAY = Execution.ROOT.resolve("loans/a/2024/03/05/");
    private static final WorkflowRun RUN = new WorkflowRun(Execution.STATE, "failing");
    private static final Job JOB = Execution.job(DAY);

    private final MemoryStore store = new MemoryStore();

    @TempDir
    Path scratch;

    @BeforeEach
    void writeTheDay() {
        store.put(DAY.resolve("20240305-000000001.parquet"), SampleFiles.changeFile(1, 5, Instant.EPOCH));
        store.put(DAY.resolve("20240305-000000002.parquet"), SampleFiles.changeFile(2, 5, Instant.EPOCH));
    }

    @ParameterizedTest
    @CsvSource({"1, BACK_UP", "1, MERGE", "2, MERGE", "2, SWAP"})
    void aFailedTaskFreesItsFolderForARerunWithinTheLease(int stepsDone, JobProgress.Step failedAt) {
        JobProgress progress = JobProgress.START;
        JobProgress failed = progress;
        for (int step = 0; step < stepsDone; step++) {
            progress = runner(RUN.id()).runner().step(JOB, progress);
            failed = progress.next() == failedAt ? progress : failed;
        }
        assertThat(runner("early").run(JOB).notes()).extracting(Note::reason).containsExactly(NoteReason.BUSY);

        FolderTask task = failure(failed);
        assertThat(giveUp(task).report()).isEqualTo(task.report());

        assertThat(store.files(DAY)).hasSize(2);
        assertThat(runner("rerun").run(JOB).notes()).isEmpty();
        assertThat(store.files(DAY)).hasSize(1);
    }

    @Test
    void aFailedTaskLeavesAnotherRunsBatchAlone() {
        runner("other").runner().step(JOB, JobProgress.START);

        giveUp(failure(JobProgress.START));

        assertThat(store.files(DAY)).extracting(StoredObject::name).contains(FileNames.LOCK);
    }

    private static FolderTask failure(JobProgress progress) {
        return new FolderTask(RUN, JOB, progress, RUN.outcome(1, 0), new StepFailure("Sandbox.Timedout", null));
    }

    private FolderTask giveUp(FolderTask task) {
        return task.advance(runner(RUN.id()).runner(), 1);
    }

    private TestRunner runner(String owner) {
        return new TestRunner(worker(owner), new ParquetMerger(Fanout.SERIAL));
    }

    private WorkerEnvironment worker(String owner) {
        return new WorkerEnvironment(
                store,
                Execution.STATE,
                InstantSource.fixed(Execution.NOW),
                new Random(owner.hashCode()),
                Fanout.SERIAL,
                () -> owner,
                scratch);
    }
}
