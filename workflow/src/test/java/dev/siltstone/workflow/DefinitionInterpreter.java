package dev.siltstone.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.store.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;

/** Walks the workflow's real definition, and counts what Step Functions would. */
final class DefinitionInterpreter {
    /** The statemachine module's tests hold this file to what the construct renders. Tests start in a module's folder. */
    static final JsonNode DEFINITION = Json.MAPPER.readTree(
            Path.of(Files.exists(Path.of("statemachine")) ? "." : "..", "statemachine/definition.asl.json"));

    /** Scheduled, started, failed. */
    static final int EVENTS_OF_A_RETRY = 3;

    /** Every state is entered and exited. A Task is also scheduled, started and ended; a Map and its Map Run start and end. */
    static final Map<String, Integer> EVENTS =
            Map.of("Task", 5, "Map", 6, "Choice", 2, "Pass", 2, "Wait", 2, "Succeed", 2, "Fail", 1);

    /** The execution's own start and end. */
    int events = 2;

    int states;
    int mapRuns;
    int largestPayload;

    /** Runs from the start to the end. The function is given each Task's or Map's name and input. */
    JsonNode run(JsonNode machine, Object input, BiFunction<String, JsonNode, Object> work) {
        JsonNode data = Json.MAPPER.valueToTree(input);
        String name = machine.path("StartAt").asString();
        while (!name.isEmpty()) {
            JsonNode state = machine.path("States").path(name);
            String type = state.path("Type").asString();
            states++;
            events += EVENTS.get(type);
            mapRuns += type.equals("Map") ? 1 : 0;
            if (type.equals("Task") || type.equals("Map")) {
                data = Json.MAPPER.valueToTree(work.apply(name, data));
            } else if (state.has("Result")) {
                data = state.path("Result");
            }
            largestPayload = Math.max(largestPayload, data.toString().getBytes(UTF_8).length);
            name = type.equals("Choice")
                    ? choose(state, data)
                    : state.path("Next").asString("");
        }
        return data;
    }

    static JsonNode at(JsonNode data, JsonNode path) {
        return data.at(path.asString().substring(1).replace('.', '/'));
    }

    static String choose(JsonNode choice, JsonNode data) {
        for (JsonNode rule : choice.path("Choices")) {
            JsonNode value = at(data, rule.path("Variable"));
            boolean holds = rule.has("IsPresent")
                    ? !value.isMissingNode()
                    : rule.has("StringEquals")
                            ? value.equals(rule.get("StringEquals"))
                            : value.asInt()
                                    > rule.required("NumericGreaterThan").asInt();
            if (holds) {
                return rule.path("Next").asString();
            }
        }
        return choice.path("Default").asString();
    }
}
