package dev.siltstone.benchmarks;

import static dev.siltstone.benchmarks.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.aws.Requests;
import dev.siltstone.demo.VesselMessageGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A day of vessel traffic on its way through {@code ingest} and {@code rollup}. */
record StreamSection(Rig rig, Report report, Duration warmUp) {
    private static final int MESSAGES = 250_000;
    private static final int VESSELS = 1_000;
    private static final int TIMES = 10;
    private static final double WARM_TARGET = 1.5;
    private static final double COLD_TARGET = 3;

    enum Part {
        SIZES,
        REQUESTS,
        TIME,
        HEAP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    void run(List<Part> parts) throws IOException, InterruptedException {
        VesselMessageGenerator traffic = new VesselMessageGenerator(
                Workload.DAY,
                Math.max(2, (int) (MESSAGES * rig.fraction())),
                Math.max(2, (int) (VESSELS * rig.fraction())),
                1);
        Path feed = rig.fresh("feed").resolve("traffic.jsonl");
        try (OutputStream out = Files.newOutputStream(feed)) {
            traffic.writeTo(out);
        }
        report.note(
                "traffic: %,d messages from %,d vessels, %.0f MB.",
                traffic.messages(), traffic.vessels(), Files.size(feed) / 1e6);
        Path landing = rig.fresh("landing");
        Sample ingest = ingest(feed, landing.toString(), Map.of());
        LandedDay day = new LandedDay(traffic, landing.resolve(LandedDay.FOLDER));
        if (parts.contains(Part.SIZES)) {
            sizes(day, feed);
        }
        report.row(day, "Ingest into a folder, cold, once", ingest);
        if (parts.contains(Part.REQUESTS)) {
            requests(day, feed);
        }
        if (parts.contains(Part.TIME)) {
            time(day);
        }
        if (parts.contains(Part.HEAP)) {
            Sample job = day.rollUp(rig, TIMES, Map.of("JAVA_OPTS", Rig.HEAP));
            report.row(
                    day,
                    format("Whole roll-up of %,d messages in a 512 MiB heap, once", traffic.messages() * TIMES),
                    job);
            report.note("Ten times the messages is ten hard links to each landing file.");
        }
    }

    private Sample ingest(Path feed, String landing, Map<String, String> environment)
            throws IOException, InterruptedException {
        List<String> arguments = List.of(
                "ingest",
                landing,
                "--key",
                VesselMessageGenerator.KEY_FIELD,
                "--time",
                VesselMessageGenerator.TIME_FIELD);
        return rig.siltstone(arguments, environment, Redirect.from(feed.toFile()));
    }

    private void sizes(LandedDay day, Path feed) throws IOException, InterruptedException {
        Sample dust = Sample.of(0, 0, Rig.filesIn(dust(feed)));
        Sample rolled = day.rollUp(rig, 1, Map.of());
        report.table("| Kept as | Files | MB | Ratio, and its target |\n|---|--:|--:|---|");
        size("A Parquet file for three messages", dust, "");
        size("Landing area", Sample.of(0, 0, Rig.filesIn(day.folder())), "");
        size("Roll-up", rolled, Report.atLeast("times smaller", (double) dust.bytes() / rolled.bytes(), 100));
        report.note(
                "The small files are written by parquet-java with Snappy, each with only the columns that its messages fill.");
    }

    /** They take long to write, so they are kept under a hash of the messages. */
    private Path dust(Path feed) throws IOException {
        List<String> messages = Files.readAllLines(feed);
        Path folder = rig.cache().resolve("traffic-%d-%08x".formatted(messages.size(), messages.hashCode()));
        if (!Files.exists(folder)) {
            Path draft = rig.fresh("draft");
            FilePerMessages.write(messages, draft);
            Files.createDirectories(rig.cache());
            Files.move(draft, folder);
        }
        return folder;
    }

    private void size(String what, Sample files, String ratio) {
        report.cells(List.of(what, format("%,d", files.outputs().size()), format("%,.2f", files.bytes() / 1e6), ratio));
    }

    private void requests(LandedDay day, Path feed) throws IOException, InterruptedException {
        try (S3Lake s3 = new S3Lake(rig.latency())) {
            s3.startCounting();
            Sample job = ingest(feed, "s3://" + s3.lake + "/", s3.server.environment());
            Requests requests = s3.stopCounting();
            assertThat(s3.list(s3.lake, LandedDay.FOLDER).stream()
                            .mapToLong(object -> object.size())
                            .sum())
                    .as("bytes landed on S3")
                    .isEqualTo(Sample.of(0, 0, Rig.filesIn(day.folder())).bytes());
            report.row(day, "Ingest on S3, cold, once", job);
            report.note(
                    "Ingest's requests, on S3Proxy with %d ms added to each: %s.",
                    rig.latency().toMillis(), requests.describe());
        }
    }

    private void time(LandedDay day) throws IOException, InterruptedException {
        List<Sample> duckDb = new ArrayList<>();
        List<Sample> warm = new ArrayList<>();
        List<Sample> cold = new ArrayList<>();
        try (WarmEngine ours = new WarmEngine(rig, WarmMerge.SILTSTONE, day);
                WarmEngine theirs = new WarmEngine(rig, WarmMerge.DUCKDB, day)) {
            ours.warmUp(warmUp);
            theirs.warmUp(warmUp);
            for (int round = 0; round < rig.repetitions(); round++) {
                duckDb.add(theirs.sample());
                warm.add(ours.sample());
                cold.add(day.rollUp(rig, 1, Map.of()));
            }
        }
        Sample peer = Sample.median(duckDb);
        report.row(day, "DuckDB `read_json`, warm", peer);
        beside(peer, day, "Verified conversion, warm", Sample.median(warm), WARM_TARGET);
        beside(peer, day, "Whole roll-up, cold", Sample.median(cold), COLD_TARGET);
        report.note(
                "DuckDB copies `read_json` of the landing files to zstd. It takes its schema from a sample, and neither verifies nor backs up. "
                        + "Warm is after %d s of untimed runs, ours in a 512 MiB heap. Cold is `scripts/siltstone rollup` with its backup, from start to exit.",
                warmUp.toSeconds());
    }

    private void beside(Sample peer, LandedDay day, String what, Sample ours, double target) {
        report.row(day, what, ours, Report.atMost("time", ours.seconds() / peer.seconds(), target));
    }
}
