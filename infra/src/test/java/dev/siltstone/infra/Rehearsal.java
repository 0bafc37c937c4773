package dev.siltstone.infra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.workflow.Metric;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Walks a template's definition with the real handlers in this JVM, without retries, and notes what each one needs. */
final class Rehearsal {
    /** A function's death. No handler catches it, so nothing is tidied up. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    record Call(String function, Need need) {}

    private static final Map<String, RequestStreamHandler> WARM = new HashMap<>();

    final Set<Call> calls = ConcurrentHashMap.newKeySet();
    final List<JsonNode> logs = new ArrayList<>();

    /** Is told of each operation before it is sent, and may throw. */
    volatile Consumer<String> beforeCall = operation -> {};

    /** Whether a killed function ends the execution, as if a person had stopped it. */
    boolean stopsWhenKilled;

    Runnable beforeWait = () -> {};

    private final Synthesized template;
    private final ObjectStore store;
    private ObjectNode context;

    Rehearsal(Synthesized template, ObjectStore store) {
        this.template = template;
        this.store = store;
    }

    /** Gives the last state's output. */
    JsonNode execute(String name, Instant start, String input) {
        context = Json.MAPPER.createObjectNode();
        context.putObject("State").put("RetryCount", 0);
        context.putObject("Execution").put("Name", name).put("StartTime", start.toString());
        return walk(template.definition(), Json.MAPPER.readTree(input));
    }

    /** Invokes the function of a schedule, with its input. */
    void fire(String schedule) {
        JsonNode target = template.named(schedule).path("Target");
        invoke(Synthesized.text(target.path("Arn")), Json.MAPPER.readTree(Synthesized.text(target.path("Input"))));
    }

    /** The calls that a role's policy denies, or the printed policy of a bucket in another account would. */
    List<Call> deniedBy(Synthesized policies) {
        return calls.stream()
                .filter(call -> !policies.allows(call.function(), call.need())
                        || !policies.ownerAllows(call.function(), call.need()))
                .toList();
    }

    /** The values of a metric, from the lines that declare it. */
    List<Long> values(Metric metric) {
        return logs.stream()
                .filter(line -> line.at("/_aws/CloudWatchMetrics/0/Metrics")
                        .findValuesAsString("Name")
                        .contains(metric.label()))
                .map(line -> line.path(metric.label()).asLong())
                .toList();
    }

    private JsonNode walk(JsonNode machine, JsonNode input) {
        JsonNode data = input;
        JsonNode next = machine.path("StartAt");
        while (!next.isMissingNode()) {
            JsonNode state = machine.path("States").path(next.asString());
            next = state.path("Next");
            try {
                switch (state.path("Type").asString()) {
                    case "Task" ->
                        data = invoke(
                                state.path("Resource").asString(),
                                state.has("Parameters") ? fill(state.path("Parameters"), data) : data);
                    case "Choice" -> next = choose(state, data);
                    case "Map" ->
                        items(fill(state.at("/ItemReader/Parameters"), data))
                                .forEach(item -> walk(state.path("ItemProcessor"), item));
                    case "Wait" ->
                        await(Instant.parse(
                                at(state.path("TimestampPath").asString(), data).asString()));
                    default -> {}
                }
            } catch (Killed killed) {
                if (stopsWhenKilled || !state.has("Catch")) {
                    throw killed;
                }
                next = state.at("/Catch/0/Next");
                ((ObjectNode) data).putObject("failure").put("Error", "Sandbox.Timedout");
            }
        }
        return data;
    }

    private void await(Instant until) {
        beforeWait.run();
        while (Instant.now().isBefore(until)) {
            LockSupport.parkUntil(until.toEpochMilli());
        }
    }

    private JsonNode items(JsonNode file) {
        Location location =
                Location.s3(file.path("Bucket").asString(), file.path("Key").asString());
        calls.add(new Call("WorkflowStateMachine", Need.s3("GetObject", location.bucket() + "/" + location.key())));
        return Json.MAPPER.readTree(store.read(location).orElseThrow().text());
    }

    private JsonNode choose(JsonNode state, JsonNode data) {
        for (JsonNode rule : state.path("Choices")) {
            JsonNode value = at(rule.path("Variable").asString(), data);
            boolean holds = rule.has("IsPresent")
                    ? !value.isMissingNode()
                    : rule.has("StringEquals")
                            ? value.equals(rule.path("StringEquals"))
                            : value.asLong()
                                    > rule.required("NumericGreaterThan").asLong();
            if (holds) {
                return rule.path("Next");
            }
        }
        return state.path("Default");
    }

    private JsonNode fill(JsonNode parameters, JsonNode data) {
        ObjectNode filled = Json.MAPPER.createObjectNode();
        parameters.forEachEntry((name, value) ->
                filled.set(name.replace(".$", ""), name.endsWith(".$") ? at(value.asString(), data) : value));
        return filled;
    }

    private JsonNode at(String path, JsonNode data) {
        return (path.startsWith("$$") ? context : data).at(path.replace("$", "").replace('.', '/'));
    }

    private JsonNode invoke(String function, JsonNode input) {
        RequestStreamHandler handler =
                WARM.computeIfAbsent(template.named(function).path("Handler").asString(), Rehearsal::coldStart);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream standard = System.out;
        System.setOut(new PrintStream(printed, true, UTF_8));
        Recorder.listener = (operation, needs) -> {
            needs.forEach(need -> calls.add(new Call(function.replaceFirst("[0-9A-F]{8}$", ""), need)));
            beforeCall.accept(operation);
        };
        try {
            handler.handleRequest(new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(input)), output, null);
            return Json.MAPPER.readTree(output.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Recorder.listener = Recorder.NOBODY;
            System.setOut(standard);
            printed.toString(UTF_8).lines().map(Json.MAPPER::readTree).forEach(logs::add);
        }
    }

    private static RequestStreamHandler coldStart(String handler) {
        try {
            return Class.forName(handler)
                    .asSubclass(RequestStreamHandler.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
