package dev.siltstone.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.benchmarks.CostModel.Invocation;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.store.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.S3Object;
import tools.jackson.databind.JsonNode;

/** Runs the real Lambda handlers on one table, warm, for the cost model. */
final class CostSection {
    private static final int LOOK_BACK = 6;

    private final Child sandbox;
    private final S3Lake s3;
    private final int earlierDays;
    private final List<Invocation> invocations = new ArrayList<>();

    private CostSection(Child sandbox, S3Lake s3, int earlierDays) {
        this.sandbox = sandbox;
        this.s3 = s3;
        this.earlierDays = earlierDays;
    }

    static CostModel measure(Rig rig, Day day) throws IOException, InterruptedException {
        int earlierDays = (int) Math.ceil(LOOK_BACK * rig.fraction());
        List<CostModel> rounds = new ArrayList<>();
        List<String> options = List.of("-XX:+UseSerialGC", "-Xmx1500m", "-Djava.io.tmpdir=" + rig.fresh("sandbox"));
        try (S3Lake s3 = new S3Lake(rig.latency());
                Child sandbox = rig.java(Sandbox.class, options, s3.server.environment())) {
            for (int round = 0; round <= rig.repetitions(); round++) {
                rounds.add(new CostSection(sandbox, s3, earlierDays).round(day, round + "/", rig.fresh("download")));
            }
        }
        // The first round warms the sandbox.
        return Sample.median(rounds.subList(1, rounds.size()), CostModel::folderSeconds);
    }

    private CostModel round(Day day, String root, Path download) throws IOException, InterruptedException {
        Instant now = Instant.now();
        LocalDate yesterday = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(1);
        for (int back = 1; back <= earlierDays; back++) {
            s3.upload(day, 2, root + Day.folderOf(yesterday.minusDays(back)));
        }
        for (JsonNode group : list(root, now, Map.of())) {
            merge(group);
        }
        long earlierBackups = backups();
        s3.upload(day, day.files(), root + Day.folderOf(yesterday));
        list(root, now, Map.of("from", yesterday.toString(), "to", yesterday.toString()));
        Invocation oneDay = invocations.get(invocations.size() - 1);
        JsonNode groups = list(root, now, Map.of());
        Invocation lookBack = invocations.get(invocations.size() - 1);
        assertThat(groups.findValues("outcome").size())
                .as("folders that need work")
                .isOne();
        invocations.clear();
        merge(groups.get(0));
        s3.checkMerged(day, root + Day.folderOf(yesterday), download);
        return new CostModel(day, lookBack, oneDay, List.copyOf(invocations), backups() - earlierBackups);
    }

    /** Starts a run, and gives the groups of tasks of its first wave of folders. */
    private JsonNode list(String root, Instant now, Map<String, String> input)
            throws IOException, InterruptedException {
        String settings = Settings.DEFAULT
                .with(Setting.ROOT, "s3://" + s3.lake + "/" + root)
                .with(Setting.MIN_AGE, "0s")
                .toJson();
        JsonNode start = Json.MAPPER.valueToTree(Map.of(
                "execution",
                UUID.randomUUID().toString(),
                "input",
                input,
                "settings",
                settings,
                "startTime",
                now.toString(),
                "state",
                "s3://" + s3.state + "/" + root));
        String tasks = invoke("List", "LIST", invoke("Start", "START", start))
                .at("/wave/key")
                .asString();
        return Json.MAPPER.readTree(s3.server
                .client()
                .getObjectAsBytes(get -> get.bucket(s3.state).key(tasks))
                .asByteArray());
    }

    private void merge(JsonNode group) throws IOException, InterruptedException {
        String step = group.path("next").asString();
        if (!step.equals("DONE")) {
            merge(invoke("Step", step, Json.MAPPER.valueToTree(Map.of("group", group, "retries", 0))));
        }
    }

    private JsonNode invoke(String handler, String step, JsonNode input) throws IOException, InterruptedException {
        s3.startCounting();
        double processor = sandbox.processorSeconds();
        long start = System.nanoTime();
        String output = sandbox.ask(handler + " " + input);
        invocations.add(new Invocation(
                step, (System.nanoTime() - start) / 1e9, sandbox.processorSeconds() - processor, s3.stopCounting()));
        return Json.MAPPER.readTree(output);
    }

    private long backups() {
        return s3.list(s3.state, "").stream()
                .filter(object -> object.key().endsWith(".tar.zst"))
                .mapToLong(S3Object::size)
                .sum();
    }
}
