package dev.siltstone.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.siltstone.aws.Requests;
import dev.siltstone.aws.S3Server.Kind;
import dev.siltstone.benchmarks.CostModel.Bill;
import dev.siltstone.benchmarks.CostModel.Invocation;
import dev.siltstone.cli.InProcess;
import dev.siltstone.cli.Siltstone;
import dev.siltstone.testing.DuckDb;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class BenchTest {
    /** These processes live for a second or two, most of which is loading classes. */
    private static final List<String> QUICK_START = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private static final Launcher QUICK = new Launcher(BenchTest::run, QUICK_START);

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        --local           ; DuckDB `COPY`, once.*Verified merge, warm.*Whole job, cold
        --s3              ; Whole job on S3.*the recipe's requests: [^$]* 4 COPY
        --protocol        ; Merging 3 folders.*The same run again.*Its restore
        --scale           ; Whole job, 40 files
        --layout=skipping ; skewed . hilbert.loan_id,customer_id.
        --layout=blooms   ; 0 of 12
        --layout=time     ; Verified clustering, warm
        --layout=heap     ; clustering 40 files
        --cost            ; specks, backfill
            --skewed=local    ; 7 folders on disk, once
        --stream          ; three messages . 17 .*Landing area . 2 .*Roll-up . 1 .*Ingest on S3.*Verified conversion.*500 messages.* PUT
        """)
    void aSectionRunsOnAFewFiles(String section, String expected) {
        StringWriter printed = new StringWriter();
        int exit = new CommandLine(new Bench(home, QUICK))
                .setOut(new PrintWriter(printed))
                .execute((section + " --workloads specks --fraction 0.0002 --repetitions 1 --warm-up 0 --latency 0")
                        .split(" ", -1));

        assertThat(exit).isZero();
        assertThat(printed.toString()).containsPattern("(?s)" + expected).doesNotContain("NaN", "Infinity");
    }

    @Test
    void aMissingRowFailsTheBenchmark() throws IOException {
        Day day = new Rig(home.resolve("cache"), home, QUICK, 0.001, 1, Duration.ZERO).day(Workload.QUIET);

        day.checkRows(List.of(day.file(0), day.file(1)), 1);
        assertThatThrownBy(() -> day.checkRows(List.of(day.file(0), day.file(0)), 1))
                .hasMessageContaining("rows and keys");
    }

    @Test
    void aFilterOpensTheFilesWhoseBoundsItMeets() {
        DuckDb.write(home.resolve("1.parquet"), "SELECT range AS a FROM range(0, 5000)");
        DuckDb.write(home.resolve("2.parquet"), "SELECT range AS a FROM range(4999, 9999)");

        List<Skipping.Share> shares = Skipping.shares(home, "a", Skipping.Unit.FILES);

        assertThat(shares).containsExactly(new Skipping.Share(0.5, 1, 2), new Skipping.Share(0.5 * 1000 / 990, 1, 2));
    }

    @Test
    void aStoppedPeerNeverDisprovesATarget() {
        assertThat(Report.below("time", 0.06, 0.05)).isEqualTo("time under 0.060 (at most 0.05: **not shown**)");
    }

    @Test
    void aBillAddsUpRequestsFunctionsAndTransitions() throws IOException {
        Day day = new Rig(home.resolve("cache"), home, QUICK, 0.001, 1, Duration.ZERO).day(Workload.QUIET);
        Invocation idle = new Invocation("LIST", 0, 0, new Requests(Map.of()));
        Invocation swap = new Invocation("SWAP", 1, 10, new Requests(Map.of(Kind.GET, 1000, Kind.COPY, 1)));
        Bill base = new CostModel(day, idle, idle, List.of(idle, idle, idle), 0).daily(1, Duration.ZERO);
        Bill bill = new CostModel(day, idle, idle, List.of(idle, idle, swap), 0).daily(1, Duration.ZERO);

        assertThat(bill.run().seconds() - base.run().seconds()).isCloseTo(10, within(0.01));
        assertThat(bill.requests().kms() - base.requests().kms()).isEqualTo(1002);
        assertThat(bill.dollars() - base.dollars())
                .isCloseTo(0.0004 + 0.000005 + 10 * 1769 / 1024.0 * 0.0000133334, within(1e-6));
    }

    @Test
    void theCostModelHasTheStacksMemorySizes() {
        assertThat(Path.of("../infra/src/main/java/dev/siltstone/infra/LambdaFunctions.java"))
                .content(UTF_8)
                .contains(
                        "HEAVY_MEGABYTES = " + CostModel.HEAVY_MEGABYTES + ";",
                        "LIGHT_MEGABYTES = " + CostModel.LIGHT_MEGABYTES + ";");
    }

    /** Only a command on S3 needs an environment, and so a process, of its own. */
    private static Sample run(List<String> arguments, Map<String, String> environment, Redirect input, Path folder)
            throws IOException, InterruptedException {
        if (environment.containsKey("AWS_ACCESS_KEY_ID")) {
            return Launcher.startedBy(Launcher.java(Siltstone.class, QUICK_START))
                    .run(arguments, environment, input, folder);
        }
        long start = System.nanoTime();
        InProcess.run(
                arguments,
                input.file() == null
                        ? new byte[0]
                        : Files.readAllBytes(input.file().toPath()),
                folder);
        return new Sample((System.nanoTime() - start) / 1e9, 0, List.of());
    }
}
