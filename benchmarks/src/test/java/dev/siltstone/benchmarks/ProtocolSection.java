package dev.siltstone.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.aws.Requests;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the protocol costs beside the merge: the requests for a small folder and a finished one, and a restore's time. */
record ProtocolSection(Rig rig, Report report) {
    enum Part {
        REQUESTS,
        RESTORE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final int FILES_IN_A_FOLDER = 3;

    void run(Part part, Day day) throws IOException, InterruptedException {
        switch (part) {
            case REQUESTS -> requests(day);
            case RESTORE -> restore(day);
        }
    }

    private void requests(Day day) throws IOException, InterruptedException {
        int folders = Math.max(3, (int) (365 * rig.fraction()));
        LocalDate first = Workload.DAY.minusDays(folders - 1);
        try (S3Lake s3 = new S3Lake(Duration.ZERO)) {
            first.datesUntil(Workload.DAY.plusDays(1))
                    .forEach(date -> s3.upload(day, FILES_IN_A_FOLDER, Day.folderOf(date)));
            Requests merging = compact(s3, first);
            assertThat(s3.list(s3.lake, ""))
                    .hasSize(folders)
                    .allMatch(file -> file.key().contains("_merged"));
            Requests finished = compact(s3, first);

            report.table("| Measured | Requests in all | For each folder, and its target |\n|---|---|---|");
            report.cells(List.of(
                    Report.format("Merging %d folders of %d files", folders, FILES_IN_A_FOLDER),
                    merging.describe(),
                    Report.atMost(
                            "beside a GET for each file",
                            (double) merging.billed().total() / folders - FILES_IN_A_FOLDER,
                            30)));
            report.cells(List.of(
                    "The same run again",
                    finished.describe(),
                    Report.atMost("requests", (double) finished.billed().total() / folders, 0.1)));
            report.note(
                    "Requests are all that S3Proxy gets from one `scripts/siltstone compact` over a range of days, the run's own included. "
                            + "Four for each folder are S3Proxy's: it refuses each of the two copies once for its ACL header, and takes two to show that it has no ACLs.");
        }
    }

    private Requests compact(S3Lake s3, LocalDate first) throws IOException, InterruptedException {
        s3.startCounting();
        rig.siltstone(
                List.of(
                        "compact",
                        "s3://" + s3.lake,
                        "--state",
                        "s3://" + s3.state,
                        "--from",
                        first.toString(),
                        "--to",
                        Workload.DAY.toString(),
                        "--min-age",
                        "0s"),
                s3.server.environment(),
                Redirect.PIPE);
        return s3.stopCounting();
    }

    private void restore(Day day) throws IOException, InterruptedException {
        Path lake = rig.work().resolve("lake");
        List<String> restore = List.of(
                "restore",
                lake.toString(),
                "--state",
                rig.work().resolve("state").toString(),
                "--date",
                Workload.DAY.toString());
        List<Sample> merges = new ArrayList<>();
        List<Sample> restores = new ArrayList<>();
        for (int round = 0; round < rig.repetitions(); round++) {
            merges.add(rig.compactLocally(day, 1, Map.of()));
            restores.add(rig.siltstone(restore, Map.of(), Redirect.PIPE));
            List<Path> restored = Rig.filesIn(lake);
            assertThat(restored).hasSize(day.files());
            for (Path file : restored) {
                assertThat(Files.mismatch(file, day.folder().resolve(file.getFileName())))
                        .as("%s", file)
                        .isEqualTo(-1);
            }
        }
        Sample merge = Sample.median(merges);
        Sample undo = Sample.median(restores);
        report.row(day, "Whole job, cold", merge);
        report.row(day, "Its restore, cold", undo, Report.atMost("time", undo.seconds() / merge.seconds(), 3));
    }
}
