package dev.siltstone.statemachine;

import dev.siltstone.batch.JobProgress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import software.amazon.awscdk.services.lambda.IFunction;
import software.amazon.awscdk.services.stepfunctions.CatchProps;
import software.amazon.awscdk.services.stepfunctions.Choice;
import software.amazon.awscdk.services.stepfunctions.Condition;
import software.amazon.awscdk.services.stepfunctions.Errors;
import software.amazon.awscdk.services.stepfunctions.JsonPath;
import software.amazon.awscdk.services.stepfunctions.Pass;
import software.amazon.awscdk.services.stepfunctions.Result;
import software.amazon.awscdk.services.stepfunctions.State;
import software.amazon.awscdk.services.stepfunctions.tasks.LambdaInvoke;
import software.constructs.Construct;

/** A child execution: the step that is due, until each of its folders has ended, failed or must wait. */
final class FolderStates {
    private final Construct scope;
    private final String suffix;
    private final Choice route;
    private final LambdaInvoke giveUp;

    private FolderStates(Construct scope, WorkflowFunctions functions, String suffix) {
        this.scope = scope;
        this.suffix = suffix;
        this.route = new Choice(scope, "Which step?" + suffix);
        this.giveUp = step("Give up", functions.swap());
    }

    /** Gives the first state. */
    static State create(Construct scope, WorkflowFunctions functions, String suffix) {
        FolderStates states = new FolderStates(scope, functions, suffix);
        // The tally sends a task here again if its first child never gave up.
        states.route.when(Condition.isPresent("$.failure"), states.giveUp);
        states.add(JobProgress.Step.BACK_UP, "Back up", functions.backUp());
        states.add(JobProgress.Step.MERGE, "Merge", functions.merge());
        states.add(JobProgress.Step.SWAP, "Swap", functions.swap());
        LambdaInvoke recordFailure =
                LambdaTasks.invoke(scope, "Record the failure" + suffix, functions.recordFailure());
        // The first failure is the one to report.
        catchAll(JsonPath.DISCARD).forEach(failure -> states.giveUp.addCatch(recordFailure, failure));
        states.giveUp.next(states.route);
        recordFailure.next(states.route);
        return states.route.otherwise(end(scope, "Recorded" + suffix));
    }

    /** The outputs of all children of a Map together must fit in one state. */
    static Pass end(Construct scope, String name) {
        return Pass.Builder.create(scope, name)
                .result(Result.fromString("recorded"))
                .build();
    }

    /** Catchers for every failure that can be caught. Step Functions leaves the first out of the second. */
    static List<CatchProps> catchAll(String resultPath) {
        return Stream.of("States.DataLimitExceeded", Errors.ALL)
                .map(error -> CatchProps.builder()
                        .errors(List.of(error))
                        .resultPath(resultPath)
                        .build())
                .toList();
    }

    private void add(JobProgress.Step step, String name, IFunction function) {
        LambdaInvoke task = step(name, function);
        catchAll("$.failure").forEach(failure -> task.addCatch(giveUp, failure));
        route.when(Condition.stringEquals("$.next", step.name()), task.next(route));
    }

    private LambdaInvoke step(String name, IFunction function) {
        return LambdaTasks.invoke(
                scope,
                name + suffix,
                function,
                new TreeMap<>(Map.of(
                        "group", JsonPath.getEntirePayload(), "retries", JsonPath.numberAt("$$.State.RetryCount"))));
    }
}
