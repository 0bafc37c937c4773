package dev.siltstone.statemachine;

import dev.siltstone.lake.SelftestFolder;
import dev.siltstone.workflow.WorkflowRun;
import java.util.List;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.stepfunctions.JsonPath;
import software.amazon.awscdk.services.stepfunctions.S3FileItemReaderProps;
import software.amazon.awscdk.services.stepfunctions.S3JsonItemReader;

/** Reads a Map's items from a run's file. The CDK's own reader would let the state machine read the whole bucket, backups and all. */
final class RunFileReader extends S3JsonItemReader {
    private final List<String> runs;

    RunFileReader(WorkflowProps props, String keyPath) {
        super(S3FileItemReaderProps.builder()
                .bucket(props.stateBucket())
                .key(JsonPath.stringAt(keyPath))
                .build());
        runs = SelftestFolder.alsoInScratch(WorkflowRun.FOLDER + "*")
                .map(pattern -> props.stateBucket().arnForObjects(PolicyText.literal(props.statePrefix()) + pattern))
                .toList();
    }

    @Override
    public List<PolicyStatement> providePolicyStatements() {
        return List.of(PolicyStatement.Builder.create()
                .actions(List.of("s3:GetObject"))
                .resources(runs)
                .build());
    }
}
