package dev.siltstone.workflow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Walks the real definition on a virtual clock: its Maps at their concurrency, and its retries when Lambda throttles. */
final class TimedInterpreter {
    /** What the states outside Step Functions do. */
    interface Functions {
        /** Hands over the result when its time has passed. */
        void invoke(String function, Object input, int retries, Consumer<Object> result);

        List<?> items(String key);

        /** The input with a failure that was caught. */
        Object failing(Object input, StepFailure failure);

        /** As much of a state's input as the definition looks at. */
        JsonNode view(Object input);
    }

    private static final String THROTTLED = "Lambda.TooManyRequestsException";

    long transitions;
    long throttled;
    int mostEvents;
    int mostOpenMapRuns;
    final Map<String, Double> functionSeconds = new TreeMap<>();

    private final VirtualAws aws;
    private final Functions functions;
    private final Random jitter = new Random(1);
    private int openMapRuns;

    TimedInterpreter(VirtualAws aws, Functions functions) {
        this.aws = aws;
        this.functions = functions;
    }

    void start(JsonNode machine, Object input, Consumer<Object> output) {
        transitions++;
        new Walk(machine, output).enter(machine.path("StartAt").asString(), input);
    }

    /** One execution. */
    private final class Walk {
        private final JsonNode states;
        private final Consumer<Object> output;
        private int events = 2;

        Walk(JsonNode machine, Consumer<Object> output) {
            this.states = machine.path("States");
            this.output = output;
        }

        void enter(String name, Object data) {
            if (name.isEmpty()) {
                mostEvents = Math.max(mostEvents, events);
                output.accept(data);
                return;
            }
            JsonNode state = states.required(name);
            String type = state.path("Type").asString();
            events += DefinitionInterpreter.EVENTS.get(type);
            afterTransition(0, () -> {
                switch (type) {
                    case "Task" -> invoke(state, data, 0);
                    case "Map" -> map(state, data);
                    case "Choice" -> enter(DefinitionInterpreter.choose(state, functions.view(data)), data);
                    case "Wait" -> throw new AssertionError("No folder of this lake waits");
                    default -> leave(state, data);
                }
            });
        }

        private void leave(JsonNode state, Object data) {
            enter(state.path("Next").asString(""), data);
        }

        private void afterTransition(double delay, Runnable action) {
            transitions++;
            aws.at(aws.transitions.take(aws.now, 1) + VirtualAws.TRANSITION_SECONDS + delay, action);
        }

        private void invoke(JsonNode state, Object data, int retries) {
            if (aws.throttlesFunctions()) {
                retry(state, data, retries);
                return;
            }
            String arn = state.path("Resource").asString();
            String function = arn.substring(arn.lastIndexOf(':') + 1);
            double begun = aws.now;
            aws.at(
                    begun + aws.enter(function),
                    () -> functions.invoke(function, data, retries, result -> {
                        aws.leave(function);
                        functionSeconds.merge(function, aws.now - begun, Double::sum);
                        leave(state, result);
                    }));
        }

        private void retry(JsonNode state, Object data, int retries) {
            throttled++;
            events += DefinitionInterpreter.EVENTS_OF_A_RETRY;
            JsonNode rule = ruleFor(state.path("Retry"), THROTTLED);
            if (retries < rule.required("MaxAttempts").asInt()) {
                double longest = Math.min(
                        rule.required("MaxDelaySeconds").asDouble(),
                        rule.required("IntervalSeconds").asDouble()
                                * Math.pow(rule.required("BackoffRate").asDouble(), retries));
                afterTransition(longest * jitter.nextDouble(), () -> invoke(state, data, retries + 1));
            } else {
                enter(
                        ruleFor(state.path("Catch"), "States.ALL").path("Next").asString(),
                        functions.failing(data, new StepFailure(THROTTLED, null)));
            }
        }

        private void map(JsonNode state, Object data) {
            JsonNode view = functions.view(data);
            Deque<Object> items = new ArrayDeque<>(
                    functions.items(DefinitionInterpreter.at(view, state.at("/ItemReader/Parameters/Key.$"))
                            .asString()));
            int slots = Math.min(
                    items.size(),
                    DefinitionInterpreter.at(view, state.required("MaxConcurrencyPath"))
                            .asInt());
            AtomicInteger busy = new AtomicInteger(slots);
            mostOpenMapRuns = Math.max(mostOpenMapRuns, ++openMapRuns);
            for (int slot = 0; slot < slots; slot++) {
                aws.at(
                        aws.now + VirtualAws.MAP_START_SECONDS,
                        () -> fill(state.path("ItemProcessor"), items, () -> {
                            if (busy.decrementAndGet() == 0) {
                                openMapRuns--;
                                leave(state, data);
                            }
                        }));
            }
        }

        /** Runs one child after another in a slot of a Map. */
        private void fill(JsonNode child, Deque<Object> items, Runnable whenEmpty) {
            if (items.isEmpty()) {
                whenEmpty.run();
                return;
            }
            Object item = items.remove();
            aws.at(aws.childStarts.take(aws.now, 1), () -> start(child, item, ended -> fill(child, items, whenEmpty)));
        }
    }

    private static JsonNode ruleFor(JsonNode rules, String error) {
        return rules.valueStream()
                .filter(rule -> rule.path("ErrorEquals").toString().contains(error))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The execution failed: nothing handles " + error));
    }
}
