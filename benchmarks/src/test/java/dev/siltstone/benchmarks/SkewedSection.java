package dev.siltstone.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** The whole job on a skewed lake: many folders of three small files, and a few busy days among them. */
final class SkewedSection {
    enum Part {
        LOCAL,
        S3;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final int FOLDERS = 20_000;
    private static final int FILES_IN_A_FOLDER = 3;
    private static final int DAYS_OF_A_TABLE = 1000;
    private static final int LARGE_FOLDERS = 3;
    private static final int MOST_COMPARED = 2000;

    /** Its files are those of other workloads, linked into the folder or uploaded. */
    private record Lake(Path folder, int folders, Day small, Day large) implements Input {
        @Override
        public String name() {
            return "skewed";
        }

        @Override
        public void checkRows(List<Path> outputs, int copies) {
            assertThat(outputs).hasSize(folders + LARGE_FOLDERS);
            long rows = (long) folders * FILES_IN_A_FOLDER * small.workload().rowsInFile
                    + (long) LARGE_FOLDERS * large.files() * large.workload().rowsInFile;
            assertThat(DuckDb.query("SELECT count(*) FROM read_parquet(%s)"
                                    .formatted(outputs.stream()
                                            .map(DuckDb::literal)
                                            .toList()))
                            .get(0))
                    .containsExactly(rows * copies);
        }

        /** Each key, with the file that it holds. */
        Map<String, Path> files() {
            Map<String, Path> files = new LinkedHashMap<>();
            int all = folders + LARGE_FOLDERS;
            int between = all / LARGE_FOLDERS;
            for (int number = 0; number < all; number++) {
                LocalDate date = Workload.DAY.minusDays(number % DAYS_OF_A_TABLE);
                String prefix = "bank/t%02d/%s/"
                        .formatted(number / DAYS_OF_A_TABLE, date.toString().replace('-', '/'));
                boolean isLarge = number % between == between / 2 && number / between < LARGE_FOLDERS;
                int count = isLarge ? large.files() : FILES_IN_A_FOLDER;
                for (int index = 0; index < count; index++) {
                    String name = date.toString().replace("-", "")
                            + Workload.fileName(index, count).substring(8);
                    files.put(
                            prefix + name,
                            isLarge ? large.file(index) : small.file((number * count + index) % small.files()));
                }
            }
            return files;
        }
    }

    private final Rig rig;
    private final Report report;
    private final Lake lake;

    SkewedSection(Rig rig, Report report) throws IOException {
        this.rig = rig;
        this.report = report;
        this.lake = new Lake(
                rig.fresh("lake"),
                Math.max(1, (int) (FOLDERS * rig.fraction())),
                rig.day(Workload.QUIET),
                rig.day(Workload.BUSY));
    }

    /** On a small lake, beside the same job with one folder for each processor, which waits for every round trip. */
    void run(Part part) throws IOException, InterruptedException {
        String what = Report.format(
                "%,d folders %s", lake.folders() + LARGE_FOLDERS, part == Part.LOCAL ? "on disk" : "on S3");
        if (lake.folders() <= MOST_COMPARED) {
            String cores = Integer.toString(Runtime.getRuntime().availableProcessors());
            report.row(
                    lake,
                    what + ", " + cores + " at a time, once",
                    part == Part.LOCAL ? locally("--concurrency", cores) : onS3("--concurrency", cores));
        }
        report.row(lake, what + ", once", part == Part.LOCAL ? locally() : onS3());
    }

    private Sample locally(String... options) throws IOException, InterruptedException {
        Path root = lake.folder();
        FileUtils.cleanDirectory(root.toFile());
        for (Map.Entry<String, Path> file : lake.files().entrySet()) {
            Path link = root.resolve(file.getKey());
            Files.createDirectories(link.getParent());
            Files.createLink(link, file.getValue());
        }
        Sample job = compact(root.toString(), rig.fresh("state").toString(), Map.of(), options);
        lake.checkRows(Rig.filesIn(root), 1);
        return job;
    }

    private Sample onS3(String... options) throws IOException, InterruptedException {
        try (S3Lake s3 = new S3Lake(rig.latency())) {
            s3.upload(lake.files());
            s3.startCounting();
            Sample job = compact("s3://" + s3.lake + "/", "s3://" + s3.state + "/", s3.server.environment(), options);
            double server = s3.processorSeconds();
            report.note(
                    "skewed, in the run of %.1f s: %s. S3Proxy took %.1f s of processor time, with %d ms added to each request.",
                    job.seconds(),
                    s3.stopCounting().describe(),
                    server,
                    rig.latency().toMillis());
            lake.checkRows(s3.download(rig.fresh("download")), 1);
            return job;
        }
    }

    private Sample compact(String root, String state, Map<String, String> environment, String... options)
            throws IOException, InterruptedException {
        List<String> arguments =
                new ArrayList<>(List.of("compact", root, "--state", state, "--all", "--min-age", "0s"));
        arguments.addAll(List.of(options));
        Map<String, String> withHeap = new HashMap<>(environment);
        withHeap.put("JAVA_OPTS", "-Xmx1g");
        return rig.siltstone(arguments, withHeap, ProcessBuilder.Redirect.PIPE);
    }
}
