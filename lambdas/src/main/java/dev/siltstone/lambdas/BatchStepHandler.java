package dev.siltstone.lambdas;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.commit.ProvenStores;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.stream.jsonl.JsonToParquetConverter;
import dev.siltstone.workflow.FolderTask;
import dev.siltstone.workflow.RunOwners;
import dev.siltstone.workflow.TaskGroup;
import dev.siltstone.workflow.WorkflowRun;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** The states "Back up", "Merge", "Swap" and "Give up". Their functions differ in role and size; the task says what is due. */
public final class BatchStepHandler extends JsonHandler<TaskGroup.Request, TaskGroup> {
    private final RandomGenerator random = new SecureRandom();
    private final ProvenStores proven = new ProvenStores();
    private final Fanout cores = requests.atMost(Runtime.getRuntime().availableProcessors());

    public BatchStepHandler() {
        super("STEP", TaskGroup.Request.class);
    }

    @Override
    TaskGroup handle(TaskGroup.Request request, LogLine invocation) throws IOException {
        TaskGroup group = request.group();
        WorkflowRun run = group.tasks().get(0).run();
        invocation.about(group.tasks().get(0));
        request.recordIfRetried(store);
        Path scratch = SandboxDisk.freshFolder(Path.of(System.getProperty("java.io.tmpdir")));
        return group.advance(
                requests,
                task -> withOwnLine(invocation, log -> {
                    log.about(task);
                    log.put("step", task.failure() == null ? task.progress().next() : "GIVE_UP");
                    FolderTask next =
                            task.advance(runner(run, scratch), group.size()).recordIfEnded(store);
                    StepLog.describe(log, task, next);
                    return next;
                }));
    }

    private BatchRunner runner(WorkflowRun run, Path scratch) {
        WorkerEnvironment environment = new WorkerEnvironment(
                store,
                run.state(),
                clock,
                random,
                requests,
                new RunOwners(store, run, clock.instant()),
                scratch,
                catalog);
        return new BatchRunner(
                environment, new ParquetMerger(cores), new JsonToParquetConverter(cores), BatchLimits.DEFAULT, proven);
    }
}
