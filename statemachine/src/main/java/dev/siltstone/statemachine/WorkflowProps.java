package dev.siltstone.statemachine;

import software.amazon.awscdk.services.logs.ILogGroup;
import software.amazon.awscdk.services.s3.IBucket;

/**
 * What a workflow runs, and where.
 *
 * @param statePrefix the state location's key in its bucket: empty, or ending in a slash
 * @param settings as JSON. They travel in the definition, since a function's environment holds only 4 KB.
 */
public record WorkflowProps(
        WorkflowFunctions functions, IBucket stateBucket, String statePrefix, String settings, ILogGroup logs) {

    /** The state location as an {@code s3://} URI. */
    public String stateLocation() {
        return "s3://" + stateBucket.getBucketName() + "/" + statePrefix;
    }
}
