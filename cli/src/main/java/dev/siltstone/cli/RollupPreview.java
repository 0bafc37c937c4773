package dev.siltstone.cli;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchPlan;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.JobPreview;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Landing;
import dev.siltstone.job.rollup.RollupForecast;
import dev.siltstone.job.rollup.RollupTarget;
import dev.siltstone.journal.ScratchFolder;
import dev.siltstone.lake.CatalogTable;
import dev.siltstone.lake.DateFolder;
import dev.siltstone.lake.Table;
import dev.siltstone.local.LocalContext;
import dev.siltstone.local.LocalRun;
import dev.siltstone.report.Note;
import dev.siltstone.report.RunReport;
import dev.siltstone.report.TextFormat;
import dev.siltstone.store.Location;
import dev.siltstone.stream.jsonl.JsonToParquetConverter;
import dev.siltstone.view.DatedTableDdl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a roll-up would write.
 *
 * @param columns those of the target once the selected days are in it
 * @param ddl Athena's statement for the target, unless no column is known yet
 */
record RollupPreview(
        Location target,
        boolean dryRun,
        long files,
        long rows,
        long rejectedLines,
        List<Column> columns,
        @Nullable String ddl,
        @Nullable String nothingMatched,
        List<RunReport.NoteGroup> notes,
        boolean needsAttention)
        implements CommandResult {
    private static final Pattern YEAR = Pattern.compile("^(?:\\w+=)?((?:19|20)\\d\\d)");

    record Column(String name, String type, String athenaType) {}

    private record Planned(RollupTarget target, List<BatchPlan> plans, List<Note> notes) {}

    /** For settings that have one landing and a state location. */
    static RollupPreview of(CliContext context, LakeConfig config, LocalRun run) {
        try (ScratchFolder scratch =
                new ScratchFolder(Files.createTempDirectory(context.local().temporaryFolder(), "siltstone-dry-run-"))) {
            return of(context, config, run, scratch.path());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static RollupPreview of(CliContext context, LakeConfig config, LocalRun run, Path scratch)
            throws IOException {
        Landing landing = config.landings().get(0);
        RollupForecast forecast = new RollupForecast(
                context.store(),
                config.state().orElseThrow(),
                new JsonToParquetConverter(Fanout.ofThreads(Runtime.getRuntime().availableProcessors())),
                LocalContext.REQUESTS,
                landing,
                scratch);
        RunReport report = run.walk().report();
        JobPreview preview = new JobPreview(context.store(), config.state(), null);

        run.preview(
                job -> {
                    List<BatchPlan> plans = new ArrayList<>();
                    List<Note> notes =
                            preview.plan(job, context.now(), plans::add).notes();
                    return new Planned(job.rollupTarget().orElseThrow(), plans, notes);
                },
                day -> {
                    report.addAll(day.notes());
                    day.plans().forEach(plan -> report.addAll(forecast.add(plan, day.target())));
                });
        List<Column> columns = forecast.columns().stream()
                .map(column -> new Column(
                        column.name(), column.type().name(), column.type().hive()))
                .toList();
        Optional<DateFolder> dates = forecast.sampleFolder()
                .flatMap(folder -> DateFolder.of(config, new Table(landing.name(), landing.target()), folder));
        return new RollupPreview(
                landing.target(),
                true,
                forecast.files(),
                forecast.rows(),
                forecast.rejectedLines(),
                columns,
                columns.isEmpty()
                        ? null
                        : DatedTableDdl.of(
                                landing.target(),
                                inCatalog(columns),
                                dates.map(DateFolder::pattern).orElse(""),
                                firstYear(context, landing)),
                run.nothingMatched(),
                report.notes(),
                report.needsAttention());
    }

    /** With the rescue column, which reads as null until a file has it. */
    private static List<CatalogTable.Column> inCatalog(List<Column> columns) {
        return Stream.concat(
                        columns.stream()
                                .filter(column -> !column.name().equalsIgnoreCase(ConversionResult.RESCUE_COLUMN))
                                .map(column -> new CatalogTable.Column(column.name(), column.athenaType())),
                        Stream.of(new CatalogTable.Column(ConversionResult.RESCUE_COLUMN, "string")))
                .toList();
    }

    /** Of the days that are in the target or wait in the landing, selected or not. */
    private static Year firstYear(CliContext context, Landing landing) {
        return Stream.of(landing.target(), landing.from())
                .flatMap(top -> context.store().pages(top, null))
                .flatMap(page -> page.folders().stream())
                .map(folder -> YEAR.matcher(folder.name()))
                .filter(Matcher::find)
                .map(year -> Year.parse(year.group(1)))
                .min(Comparator.naturalOrder())
                .orElseGet(() -> Year.from(context.now().atZone(ZoneOffset.UTC)));
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(
                files == 0
                        ? Objects.requireNonNullElse(nothingMatched, "Nothing to roll up.")
                        : "Would roll up %s into %s, and reject %s. Nothing was written."
                                .formatted(
                                        TextFormat.count(files, "file"),
                                        TextFormat.count(rows, "row"),
                                        TextFormat.count(rejectedLines, "line")));
        if (ddl != null) {
            lines.addAll(List.of("", "The columns of " + target + ":"));
            int width = columns.stream()
                    .mapToInt(column -> column.name().length())
                    .max()
                    .orElse(0);
            columns.forEach(column -> lines.add(
                    "  " + column.name() + " ".repeat(width - column.name().length() + 2) + column.type()));
            lines.addAll(List.of("", "To create the table in Athena:", ""));
            lines.addAll((ddl + ";").lines().toList());
        }
        lines.addAll(ReportText.notes(notes));
        return lines;
    }
}
