package dev.siltstone.statemachine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.store.Json;
import dev.siltstone.workflow.RunInput;
import dev.siltstone.workflow.WavePlanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.assertions.Template;
import software.amazon.awscdk.services.lambda.Function;
import software.amazon.awscdk.services.lambda.IFunction;
import software.amazon.awscdk.services.logs.LogGroup;
import software.amazon.awscdk.services.s3.Bucket;
import tools.jackson.databind.JsonNode;

@EnabledIfSystemProperty(
        named = "siltstone.cdk",
        matches = ".+",
        disabledReason = "The CDK needs Node.js: run scripts/test")
class WorkflowTest {
    private static JsonNode definition;

    @BeforeAll
    static void render() {
        Stack stack = new Stack();
        WorkflowFunctions functions = new WorkflowFunctions(
                function(stack, "Start"),
                function(stack, "List"),
                function(stack, "BackUp"),
                function(stack, "Merge"),
                function(stack, "Swap"),
                function(stack, "RecordFailure"),
                function(stack, "Tally"),
                function(stack, "Vacuum"),
                function(stack, "SumUp"));
        new Workflow(
                stack,
                "Workflow",
                new WorkflowProps(
                        functions,
                        Bucket.fromBucketName(stack, "State", "state"),
                        "",
                        "{\"root\":\"s3://lake/\"}",
                        new LogGroup(stack, "Logs")));
        JsonNode template = Json.MAPPER.valueToTree(Template.fromStack(stack).toJSON());
        StringBuilder text = new StringBuilder();
        // The one thing left for CloudFormation to fill in is the partition.
        for (JsonNode part :
                template.findValue("DefinitionString").path("Fn::Join").path(1)) {
            text.append(part.isString() ? part.asString() : "aws");
        }
        definition = Json.MAPPER.readTree(text.toString());
    }

    @Test
    void theRenderedDefinitionIsCurrent() throws IOException {
        Path fresh = Path.of("target/definition.asl.json");
        Files.writeString(fresh, definition.toPrettyString() + "\n");

        assertThat(Json.MAPPER.readTree(Path.of("definition.asl.json")))
                .as("definition.asl.json, which %s should replace", fresh.toAbsolutePath())
                .isEqualTo(definition);
    }

    @Test
    @EnabledIfSystemProperty(
            named = "siltstone.asl-validator",
            matches = ".+",
            disabledReason = "It needs asl-validator: run scripts/test")
    void aslValidatorPassesTheDefinitionButNotOneWithAMissingState(@TempDir Path folder) throws Exception {
        assertThat(validate(definition.toString(), folder)).startsWith("0: ");
        assertThat(validate(definition.toString().replace("\"Next\":\"Give up\"", "\"Next\":\"Nowhere\""), folder))
                .startsWith("1: ")
                .contains("Nowhere");
    }

    @Test
    void noFolderStopsTheOthersAndNoChildIsCutOffAtFiveMinutes() {
        JsonNode map = definition.at("/States/Each folder");

        assertThat(map.path("ToleratedFailureCount").asInt()).isGreaterThan(2 * WavePlanner.Limits.DEFAULT.folders());
        assertThat(map.path("Catch").findValuesAsString("ResultPath")).containsExactly("$.failure", "$.failure");
        assertThat(map.path("MaxConcurrencyPath").asString()).isEqualTo("$.pace.children");
        assertThat(map.path("ResultPath").isNull()).isTrue();
        assertThat(map.at("/ItemProcessor/ProcessorConfig/ExecutionType").asString())
                .isEqualTo("STANDARD");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Back up", "Merge", "Swap"})
    void aStepIsRetriedWithJitterAndThenItsBatchIsGivenUp(String name) {
        JsonNode step = definition.at("/States/Each folder/ItemProcessor/States/" + name);

        assertThat(step.path("Retry").toString())
                .contains("Lambda.TooManyRequestsException", "Sandbox.Timedout", "Lambda.Unknown", "StoreException");
        assertThat(step.path("Retry").findValuesAsString("JitterStrategy")).containsExactly("FULL", "FULL");
        assertThat(step.path("Catch").toString()).contains("States.ALL");
        assertThat(step.path("Catch").findValuesAsString("Next")).containsOnly("Give up");
    }

    @Test
    void aFailureToGiveUpDoesNotHideTheFirstFailure() {
        JsonNode giveUp = definition.at("/States/Each folder/ItemProcessor/States/Give up");

        assertThat(giveUp.path("Resource").asString()).endsWith(":Swap");
        assertThat(giveUp.path("Catch").findValuesAsString("Next")).containsOnly("Record the failure");
        assertThat(giveUp.path("Catch").findValues("ResultPath")).hasSize(2).allMatch(JsonNode::isNull);
    }

    @Test
    void everySampleInputIsAccepted() throws IOException {
        try (Stream<Path> samples = Files.list(Path.of("inputs"))) {
            assertThat(samples.map(sample -> RunInput.of(Json.MAPPER.readTree(sample)))
                            .distinct())
                    .hasSize(5);
        }
    }

    /** Gives the exit status and what was printed. */
    private static String validate(String json, Path folder) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("definition.json"), json);
        Path printed = folder.resolve("printed");
        Process validator = new ProcessBuilder(
                        System.getProperty("siltstone.asl-validator"), "--json-path", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile())
                .start();
        return validator.waitFor() + ": " + Files.readString(printed);
    }

    private static IFunction function(Stack stack, String name) {
        return Function.fromFunctionArn(stack, name, "arn:aws:lambda:us-east-1:123456789012:function:" + name);
    }
}
