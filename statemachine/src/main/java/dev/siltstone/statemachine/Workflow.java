package dev.siltstone.statemachine;

import dev.siltstone.workflow.SelftestFailure;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awscdk.Arn;
import software.amazon.awscdk.ArnComponents;
import software.amazon.awscdk.ArnFormat;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.iam.Policy;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.stepfunctions.CatchProps;
import software.amazon.awscdk.services.stepfunctions.Choice;
import software.amazon.awscdk.services.stepfunctions.Condition;
import software.amazon.awscdk.services.stepfunctions.DefinitionBody;
import software.amazon.awscdk.services.stepfunctions.Fail;
import software.amazon.awscdk.services.stepfunctions.IChainable;
import software.amazon.awscdk.services.stepfunctions.JsonPath;
import software.amazon.awscdk.services.stepfunctions.LogLevel;
import software.amazon.awscdk.services.stepfunctions.LogOptions;
import software.amazon.awscdk.services.stepfunctions.State;
import software.amazon.awscdk.services.stepfunctions.StateMachine;
import software.amazon.awscdk.services.stepfunctions.Succeed;
import software.amazon.awscdk.services.stepfunctions.tasks.LambdaInvoke;
import software.constructs.Construct;

/**
 * The state machine. It works in waves, each one listing and one Distributed Map, so that neither its history nor any
 * state grows with the number of folders. The first wave comes from Start, and holds the unfinished batches.
 * Jobs that wait in a catalog swap form a wave of their own, after one Wait state for them all. A large
 * backfill hands its tables to subruns, which are child executions with waves of their own.
 */
public final class Workflow extends Construct {

    private static final String OF_SUBRUN = " (subrun)";

    private final StateMachine stateMachine;

    public Workflow(Construct scope, String id, WorkflowProps props) {
        super(scope, id);
        WorkflowFunctions functions = props.functions();
        WaveStates waves = new WaveStates(this, props, "");
        LambdaInvoke start = start(props);
        LambdaInvoke sumUp = LambdaTasks.invoke(this, "Sum up", functions.sumUp());
        Succeed selftestFault = new Succeed(this, SelftestFailure.STATE);
        for (LambdaInvoke task : List.of(start, waves.list, waves.tally, sumUp)) {
            task.addCatch(
                    selftestFault,
                    CatchProps.builder()
                            .errors(List.of(SelftestFailure.class.getName()))
                            .build());
        }
        waves.anyWork.when(Condition.isPresent("$.subruns"), eachSubrun(props, waves.list));
        waves.more.otherwise(vacuum(functions, end(sumUp)));
        stateMachine = StateMachine.Builder.create(this, "StateMachine")
                .comment("Merges small Parquet files in place")
                .logs(LogOptions.builder()
                        .destination(props.logs())
                        .level(LogLevel.ALL)
                        .includeExecutionData(false)
                        .build())
                .definitionBody(DefinitionBody.fromChainable(start.next(waves.anyWork)))
                .build();
        grantOnChildren();
    }

    public StateMachine stateMachine() {
        return stateMachine;
    }

    /** A child's ARN has the Map's label after the machine's name, which the CDK's own grant does not match. */
    private void grantOnChildren() {
        String children = Stack.of(this)
                .formatArn(ArnComponents.builder()
                        .service("states")
                        .resource("execution")
                        .resourceName(Arn.split(stateMachine.getStateMachineArn(), ArnFormat.COLON_RESOURCE_NAME)
                                        .getResourceName()
                                + "/*")
                        .arnFormat(ArnFormat.COLON_RESOURCE_NAME)
                        .build());
        // The machine depends on its role's default policy, so that one cannot name it.
        Policy policy = (Policy) stateMachine.getNode().findChild("DistributedMapPolicy");
        policy.addStatements(PolicyStatement.Builder.create()
                .actions(List.of("states:DescribeExecution", "states:StopExecution"))
                .resources(List.of(children))
                .build());
    }

    private LambdaInvoke start(WorkflowProps props) {
        return LambdaTasks.invoke(
                this,
                "Start",
                props.functions().start(),
                new TreeMap<>(Map.of(
                        "input", JsonPath.getEntirePayload(),
                        "execution", JsonPath.getExecutionName(),
                        "startTime", JsonPath.getExecutionStartTime(),
                        "state", props.stateLocation(),
                        "settings", props.settings())));
    }

    private IChainable eachSubrun(WorkflowProps props, State next) {
        WaveStates waves = new WaveStates(this, props, OF_SUBRUN);
        LambdaInvoke sumUp =
                LambdaTasks.invoke(this, "Sum up" + OF_SUBRUN, props.functions().sumUp());
        for (LambdaInvoke task : List.of(waves.list, waves.tally)) {
            FolderStates.catchAll("$.failure").forEach(failure -> task.addCatch(sumUp, failure));
        }
        waves.more.otherwise(sumUp.next(FolderStates.end(this, "Subrun recorded")));
        return WaveStates.map(this, props, "Each subrun", "$.subruns.key", "$.subruns.atOnce", next)
                .itemProcessor(waves.list);
    }

    private IChainable vacuum(WorkflowFunctions functions, IChainable sumUp) {
        LambdaInvoke vacuum = LambdaTasks.invoke(this, "Vacuum", functions.vacuum());
        FolderStates.catchAll("$.failure").forEach(failure -> vacuum.addCatch(sumUp, failure));
        return vacuum.next(new Choice(this, "More to vacuum?")
                .when(Condition.isPresent("$.vacuum.next"), vacuum)
                .otherwise(sumUp));
    }

    private IChainable end(LambdaInvoke sumUp) {
        Fail fail = Fail.Builder.create(this, "Needs attention")
                .error("Siltstone.NeedsAttention")
                .causePath(JsonPath.stringAt("$.failure"))
                .build();
        return sumUp.next(new Choice(this, "Any failure?")
                .when(Condition.isPresent("$.failure"), fail)
                .otherwise(new Succeed(this, "Done")));
    }
}
