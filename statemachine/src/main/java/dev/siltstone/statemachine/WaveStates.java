package dev.siltstone.statemachine;

import software.amazon.awscdk.services.stepfunctions.Choice;
import software.amazon.awscdk.services.stepfunctions.Condition;
import software.amazon.awscdk.services.stepfunctions.DistributedMap;
import software.amazon.awscdk.services.stepfunctions.JsonPath;
import software.amazon.awscdk.services.stepfunctions.State;
import software.amazon.awscdk.services.stepfunctions.StateMachineType;
import software.amazon.awscdk.services.stepfunctions.Wait;
import software.amazon.awscdk.services.stepfunctions.WaitTime;
import software.amazon.awscdk.services.stepfunctions.tasks.LambdaInvoke;
import software.constructs.Construct;

/** The loop over waves: List, a Distributed Map and the tally. The run has one, and a subrun has another. */
final class WaveStates {
    private static final int MORE_THAN_ANY_MAP = 1_000_000;

    final LambdaInvoke list;
    final LambdaInvoke tally;

    /** Follows List. */
    final Choice anyWork;

    /** Follows the tally. Its default, for the end of the last wave, is left to the caller. */
    final Choice more;

    /** @param suffix what sets these states' names apart, since no two in a definition may have the same */
    WaveStates(Construct scope, WorkflowProps props, String suffix) {
        list = LambdaTasks.invoke(
                scope, "List folders" + suffix, props.functions().list());
        tally = LambdaTasks.invoke(
                scope, "Tally the wave" + suffix, props.functions().tally());
        DistributedMap eachFolder = map(scope, props, "Each folder" + suffix, "$.wave.key", "$.pace.children", tally);
        eachFolder.itemProcessor(FolderStates.create(scope, props.functions(), suffix));
        Wait queries = Wait.Builder.create(scope, "Wait for queries" + suffix)
                .time(WaitTime.timestampPath("$.wave.until"))
                .build();
        anyWork = new Choice(scope, "Any work?" + suffix)
                .when(Condition.numberGreaterThan("$.wave.size", 0), eachFolder)
                .otherwise(tally);
        more = new Choice(scope, "More folders?" + suffix)
                .when(Condition.isPresent("$.wave.until"), queries.next(eachFolder))
                .when(Condition.isPresent("$.next"), list.next(anyWork));
        tally.next(more);
    }

    /** A Map over a run's file. It leads to the next state with its input, to which a failure of its own is added. */
    static DistributedMap map(
            Construct scope, WorkflowProps props, String name, String keyPath, String concurrencyPath, State next) {
        DistributedMap map = DistributedMap.Builder.create(scope, name)
                .itemReader(new RunFileReader(props, keyPath))
                .mapExecutionType(StateMachineType.STANDARD)
                .maxConcurrencyPath(JsonPath.stringAt(concurrencyPath))
                // No child stops the others. One that recorded no outcome is counted as failed later.
                // A percentage cannot say so: moto parses no whole number there, and asl-validator no fraction.
                .toleratedFailureCount(MORE_THAN_ANY_MAP)
                .resultPath(JsonPath.DISCARD)
                .build();
        FolderStates.catchAll("$.failure").forEach(failure -> map.addCatch(next, failure));
        map.next(next);
        return map;
    }
}
