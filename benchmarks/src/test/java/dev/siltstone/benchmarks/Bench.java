package dev.siltstone.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "scripts/bench",
        sortOptions = false,
        description = "Measures Siltstone beside its peers and prints Markdown. With no section: --local --s3.")
public final class Bench implements Callable<Integer> {
    @Option(names = "--local", description = "The warm merge and the cold job, beside DuckDB. On all workloads.")
    private boolean local;

    @Option(names = "--s3", description = "The job on S3Proxy, beside the plain recipe. On quiet.")
    private boolean s3;

    @Option(
            names = "--scale",
            description = "Ten times the work, beside one time. On busy and specks; needs 15 GB of disk.")
    private boolean scale;

    @Option(
            names = "--layout",
            arity = "0..1",
            split = ",",
            paramLabel = "PART",
            fallbackValue = "skipping,blooms,time,heap",
            description =
                    "Clustering and bloom filters, or only some parts: skipping, blooms, time, heap. On busy; heap needs 20 GB of disk.")
    private List<LayoutSection.Part> layout = new ArrayList<>();

    @Option(
            names = "--stream",
            arity = "0..1",
            split = ",",
            paramLabel = "PART",
            fallbackValue = "sizes,requests,time,heap",
            description =
                    "Ingest and roll-up of vessel traffic, or only some parts: sizes, requests, time, heap. Needs 5 GB of disk.")
    private List<StreamSection.Part> stream = new ArrayList<>();

    @Option(
            names = "--ties",
            description = "The CPU time of the search for ties, and how often whole seconds tie. On quiet and busy.")
    private boolean ties;

    @Option(
            names = "--skewed",
            arity = "0..1",
            split = ",",
            paramLabel = "PART",
            fallbackValue = "local,s3",
            description = "20,000 folders of 3 files with a few busy days among them, or only one part: local, s3.")
    private List<SkewedSection.Part> skewed = new ArrayList<>();

    @Option(
            names = "--protocol",
            arity = "0..1",
            split = ",",
            paramLabel = "PART",
            fallbackValue = "requests,restore",
            description =
                    "The requests for a small and a finished folder, and a restore beside its merge, or only one part: requests, restore. On specks.")
    private List<ProtocolSection.Part> protocol = new ArrayList<>();

    @Option(names = "--cost", description = "The reference lake's time and cost on AWS. On quiet and busy.")
    private boolean cost;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Instead of each section's own: quiet, busy, specks.")
    private List<Workload> workloads = new ArrayList<>();

    @Option(names = "--repetitions", paramLabel = "N", description = "Runs behind each median (3).")
    private int repetitions = 3;

    @Option(
            names = "--fraction",
            paramLabel = "F",
            description = "The share of each workload's files or messages to use (1).")
    private double fraction = 1;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Untimed merging before a warm figure (5).")
    private int warmUp = 5;

    @Option(names = "--latency", paramLabel = "MS", description = "What is added to each S3 request (20).")
    private int latency = 20;

    @Option(names = "--duckdb-cap", paramLabel = "SECONDS", description = "When to stop DuckDB on specks (90).")
    private int duckDbCap = 90;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this.")
    boolean help;

    @Spec
    private CommandSpec command;

    private final Path home;
    private final Launcher launcher;

    /** Workloads are kept under the home folder. */
    Bench(Path home, Launcher launcher) {
        this.home = home;
        this.launcher = launcher;
    }

    public static void main(String[] arguments) {
        Path project = Path.of("").toAbsolutePath();
        Bench bench = new Bench(
                project.resolve("benchmarks/target"),
                new Launcher(
                        Launcher.startedBy(
                                List.of(project.resolve("scripts/siltstone").toString())),
                        List.of()));
        System.exit(new CommandLine(bench).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (repetitions < 1 || duckDbCap < 1 || warmUp < 0 || latency < 0 || !(fraction > 0 && fraction <= 1)) {
            throw new ParameterException(
                    command.commandLine(),
                    "--repetitions and --duckdb-cap start at 1, --warm-up and --latency at 0, and --fraction is above 0 and at most 1.");
        }
        boolean usual = !(local || s3 || scale || ties || cost)
                && layout.isEmpty()
                && stream.isEmpty()
                && skewed.isEmpty()
                && protocol.isEmpty();
        Path work = Files.createTempDirectory(Files.createDirectories(home), "work");
        Rig rig = new Rig(home.resolve("workloads"), work, launcher, fraction, repetitions, Duration.ofMillis(latency));
        Report report = new Report(command.commandLine().getOut());
        try {
            report.line(machine());
            if (local || usual) {
                LocalSection section =
                        new LocalSection(rig, report, Duration.ofSeconds(warmUp), Duration.ofSeconds(duckDbCap));
                for (Workload workload : chosen(Workload.values())) {
                    section.run(rig.day(workload));
                }
            }
            if (scale) {
                for (Workload workload : chosen(Workload.BUSY, Workload.SPECKS)) {
                    ScaleSection.run(rig, report, rig.day(workload));
                }
            }
            if (s3 || usual) {
                for (Workload workload : chosen(Workload.QUIET)) {
                    S3Section.run(rig, report, rig.day(workload));
                }
            }
            for (LayoutSection.Part part : layout) {
                for (Workload workload : chosen(Workload.BUSY)) {
                    new LayoutSection(rig, report, Duration.ofSeconds(warmUp)).run(rig.day(workload), part);
                }
            }
            for (ProtocolSection.Part part : protocol) {
                for (Workload workload : chosen(Workload.SPECKS)) {
                    new ProtocolSection(rig, report).run(part, rig.day(workload));
                }
            }
            if (!stream.isEmpty()) {
                new StreamSection(rig, report, Duration.ofSeconds(warmUp)).run(stream);
            }
            for (SkewedSection.Part part : skewed) {
                new SkewedSection(rig, report).run(part);
            }
            if (ties) {
                TiesSection section = new TiesSection(rig, report, Duration.ofSeconds(warmUp));
                for (Workload workload : chosen(Workload.QUIET, Workload.BUSY)) {
                    section.time(rig.day(workload));
                }
                section.splits();
            }
            report.finish();
            if (cost) {
                List<CostModel> models = new ArrayList<>();
                for (Workload workload : chosen(Workload.QUIET, Workload.BUSY)) {
                    models.add(CostSection.measure(rig, rig.day(workload)));
                }
                CostTable.print(models, Math.max(1, (int) (500 * fraction)), rig.latency(), report);
            }
        } finally {
            FileUtils.deleteDirectory(work.toFile());
        }
        return 0;
    }

    private List<Workload> chosen(Workload... otherwise) {
        return workloads.isEmpty() ? List.of(otherwise) : workloads;
    }

    private String machine() {
        return Report.format(
                "%s on %s, %d cores, %.0f GB; %s %s. Each figure is the median of %d, taken in alternation, unless it says \"once\".%s",
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 1e9,
                System.getProperty("java.vendor"),
                Runtime.version(),
                repetitions,
                fraction == 1
                        ? ""
                        : " **Only " + fraction + " of the files: the targets and costs are meant for all.**");
    }
}
