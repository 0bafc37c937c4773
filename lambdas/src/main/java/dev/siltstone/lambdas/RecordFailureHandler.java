package dev.siltstone.lambdas;

import dev.siltstone.workflow.TaskGroup;

/** The state "Record the failure", for a folder where even "Give up" failed. Any other is recorded by its last step. */
public final class RecordFailureHandler extends JsonHandler<TaskGroup, TaskGroup> {
    public RecordFailureHandler() {
        super("RECORD_FAILURE", TaskGroup.class);
    }

    @Override
    TaskGroup handle(TaskGroup group, LogLine log) {
        log.about(group.tasks().get(0));
        return group.advance(requests, task -> {
            StepLog.describe(log, task, task);
            return task.recordIfEnded(store);
        });
    }
}
