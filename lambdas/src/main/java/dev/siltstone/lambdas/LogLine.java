package dev.siltstone.lambdas;

import dev.siltstone.SiltstoneException;
import dev.siltstone.journal.JournalReader;
import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.workflow.FolderTask;
import dev.siltstone.workflow.Metric;
import dev.siltstone.workflow.RunPosition;
import dev.siltstone.workflow.SelftestFailure;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One invocation, or its work on one folder, as one line of JSON, which carries its metrics in CloudWatch's embedded format. */
final class LogLine {
    private final ObjectNode fields = Json.MAPPER.createObjectNode().put("level", "INFO");
    private final Map<Metric, Long> metrics = new EnumMap<>(Metric.class);
    private final InstantSource clock;
    private final Instant start;

    private boolean selftest;
    private volatile boolean omitted;

    LogLine(String step, InstantSource clock) {
        this.clock = clock;
        this.start = clock.instant();
        put("step", step);
        put("outcome", "ok");
        put("jvm", System.getProperty("java.vm.info", ""));
    }

    void put(String name, Object value) {
        fields.set(name, Json.MAPPER.valueToTree(value));
    }

    void measure(Metric metric, long value) {
        if (!selftest) {
            metrics.put(metric, value);
        }
    }

    /** A selftest publishes no metric. Even a zero would clear an alarm. */
    void selftest(boolean isOne) {
        selftest = isOne;
    }

    /** What to throw in place of a selftest's failure, once that is logged. */
    Optional<SelftestFailure> asSelftestFailure() {
        return selftest ? Optional.of(new SelftestFailure(fields.path("message").asString())) : Optional.empty();
    }

    /** Names a folder's task, and its batch if it has one by now. */
    void about(FolderTask task) {
        selftest(task.run().isSelftest());
        put("run", task.run().id());
        put("table", task.job().folder().table());
        put("folder", task.job().folder().location());
        Location journal = task.progress().journal();
        if (journal != null) {
            put("batch", JournalReader.batchOf(journal));
        }
    }

    void about(RunPosition position) {
        selftest(position.run().isSelftest());
        put("run", position.run().id());
        put("wave", position.wave().number());
    }

    /** Marks a step that came to its end, and found something that needs attention. */
    void failed(String why) {
        problem("failed", why);
    }

    /** Only our own messages are logged, since another library's might quote a row. */
    void threw(Throwable failure) {
        problem(
                "error",
                failure instanceof SiltstoneException
                        ? String.valueOf(failure.getMessage())
                        : failure.getClass().getName());
    }

    void omit() {
        omitted = true;
    }

    boolean isOmitted() {
        return omitted;
    }

    long millis() {
        return Duration.between(start, clock.instant()).toMillis();
    }

    String toJson(String deployment) {
        ObjectNode line = fields.deepCopy().put("durationMillis", millis()).put(Metric.DIMENSION, deployment);
        if (!metrics.isEmpty()) {
            ObjectNode directive = line.putObject("_aws")
                    .put("Timestamp", clock.millis())
                    .putArray("CloudWatchMetrics")
                    .addObject()
                    .put("Namespace", Metric.NAMESPACE);
            directive.putArray("Dimensions").addArray().add(Metric.DIMENSION);
            ArrayNode definitions = directive.putArray("Metrics");
            metrics.forEach((metric, value) -> {
                definitions.addObject().put("Name", metric.label()).put("Unit", metric.unit());
                line.put(metric.label(), value);
            });
        }
        return line.toString();
    }

    private void problem(String outcome, String message) {
        put("level", "ERROR");
        put("outcome", outcome);
        put("message", message);
    }
}
