package dev.siltstone.cli;

import dev.siltstone.Fanout;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.lake.Catalog;
import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.workflow.RunPosition;
import dev.siltstone.workflow.RunStarter;
import dev.siltstone.workflow.RunSummarizer;
import dev.siltstone.workflow.WaveCollector;
import dev.siltstone.workflow.WavePlanner;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionRequest;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionDoesNotExistException;
import software.amazon.awssdk.services.sfn.model.ExecutionListItem;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sfn.model.ListExecutionsRequest;
import software.amazon.awssdk.services.sfn.model.ListExecutionsResponse;
import software.amazon.awssdk.services.sfn.model.StartExecutionRequest;
import software.amazon.awssdk.services.sfn.model.StartExecutionResponse;

/** One execution at a time, which moves on by a state whenever it is described. No child ever runs. */
final class FakeStepFunctions implements SfnClient {
    static final String ARN = "arn:aws:states:us-east-1:123456789012:stateMachine:Workflow";

    private static final Instant STARTED = Instant.parse("2100-01-01T00:00:00.250Z");

    String name = "";
    ExecutionStatus status = ExecutionStatus.ABORTED;
    int dropped;

    private final ObjectStore store;
    private RunPosition position;

    FakeStepFunctions(ObjectStore store) {
        this.store = store;
    }

    @Override
    public StartExecutionResponse startExecution(StartExecutionRequest request) {
        name = request.name();
        status = ExecutionStatus.RUNNING;
        position = new RunStarter(store, Catalog.NONE, bucket -> BucketRules.NONE, Fanout.SERIAL)
                .start(new RunStarter.Request(
                        Json.MAPPER.readTree(request.input()),
                        name,
                        STARTED,
                        Location.s3("state", ""),
                        Settings.DEFAULT.with(Setting.ROOT, "s3://lake/").toJson()));
        return StartExecutionResponse.builder().build();
    }

    @Override
    public DescribeExecutionResponse describeExecution(DescribeExecutionRequest request) {
        if (!request.executionArn().equals("arn:aws:states:us-east-1:123456789012:execution:Workflow:" + name)) {
            throw ExecutionDoesNotExistException.builder().build();
        }
        if (dropped-- > 0) {
            throw SdkClientException.create("Connection reset");
        }
        if (status == ExecutionStatus.RUNNING) {
            new WaveCollector(store, Fanout.SERIAL, InstantSource.system()).collect(position);
            if (position.next() == null) {
                status = RunSummarizer.summarize(store, Fanout.SERIAL, position).failure() == null
                        ? ExecutionStatus.SUCCEEDED
                        : ExecutionStatus.FAILED;
            } else {
                position = new WavePlanner(
                                store,
                                Catalog.NONE,
                                Fanout.SERIAL,
                                InstantSource.fixed(STARTED),
                                WavePlanner.Limits.DEFAULT)
                        .next(position);
            }
        }
        return DescribeExecutionResponse.builder()
                .startDate(STARTED)
                .status(status)
                .build();
    }

    @Override
    public ListExecutionsResponse listExecutions(ListExecutionsRequest request) {
        return ListExecutionsResponse.builder()
                .executions(
                        status == request.statusFilter()
                                ? List.of(ExecutionListItem.builder().name(name).build())
                                : List.of())
                .build();
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
