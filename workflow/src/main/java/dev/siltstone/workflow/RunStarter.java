package dev.siltstone.workflow;

import static java.util.Objects.requireNonNull;

import dev.siltstone.Fanout;
import dev.siltstone.UsageException;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Selection;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.guard.BucketGuards;
import dev.siltstone.guard.BucketRulesReader;
import dev.siltstone.job.Job;
import dev.siltstone.job.JobFinder;
import dev.siltstone.lake.Catalog;
import dev.siltstone.lake.NoTableCheck;
import dev.siltstone.lake.SelftestFolder;
import dev.siltstone.lake.Table;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.SearchResult;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.WriteCondition;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Begins a run: checks its input, fixes its scope, and makes a first wave of the batches that are unfinished. */
public final class RunStarter {
    /**
     * What the definition hands to its first state.
     *
     * @param execution the execution's name
     * @param settings as JSON
     */
    public record Request(JsonNode input, String execution, Instant startTime, Location state, String settings) {}

    private final ObjectStore store;
    private final Catalog catalog;
    private final BucketRulesReader buckets;
    private final Fanout requests;

    public RunStarter(ObjectStore store, Catalog catalog, BucketRulesReader buckets, Fanout requests) {
        this.store = store;
        this.catalog = catalog;
        this.buckets = buckets;
        this.requests = requests;
    }

    public RunPosition start(Request request) {
        RunInput input = RunInput.of(request.input());
        Instant now = Objects.requireNonNullElse(input.scheduledTime(), request.startTime());
        if (now.isAfter(request.startTime().plus(Duration.ofHours(1)))) {
            throw new UsageException(
                    "Cannot run as of " + now,
                    "that is in the future, so folders that DMS is still writing would count as ended",
                    "Leave " + RunInput.SCHEDULED_TIME + " to the schedule");
        }
        Settings deployed = Settings.fromJson(request.settings()).at(Setting.STATE, request.state());
        SelftestFolder selftest = input.selftest();
        if (selftest != null) {
            // The generated day is in no catalog, so the role's right to read the real one is tried here.
            catalog.tables(deployed.resolve());
        }
        Settings settings = selftest == null ? deployed : selftest.forWorkflow(deployed, request.state());
        LakeConfig config = (input.full() ? settings.with(Setting.FULL, "true") : settings).resolve();
        check(input, config, now);
        JobFinder finder = new JobFinder(store, catalog, config, requests, input.request(now));
        SearchResult<Table> found = tables(finder, config, input.selection(), now);
        List<Table> sorted = found.items().stream()
                .filter(table -> !input.passesOver(table))
                .sorted(Comparator.comparing(Table::location))
                .toList();
        // Landings stay out of the subruns, and come after them, since a roll-up must have its target to itself.
        Map<Boolean, List<Table>> byLanding =
                sorted.stream().collect(Collectors.partitioningBy(table -> isLanding(config, table)));
        List<Table> plain = requireNonNull(byLanding.get(false));
        RunSplit split = split(input, config, plain.size());
        List<Table> tables = split == null
                ? sorted
                : Stream.concat(plain.stream(), requireNonNull(byLanding.get(true)).stream())
                        .toList();
        Location state = config.state().orElseThrow();
        WorkflowRun run = input.selection().auto()
                ? WorkflowRun.ofPass(state, request.execution(), request.startTime())
                : WorkflowRun.of(state, request.execution(), request.startTime());
        store.write(
                run.scope(), new RunScope(input, now, config.settings().toJson(), tables, split), WriteCondition.NONE);

        WaveBuilder wave = new WaveBuilder(
                run, 0, new RunPosition.Count(tables.size(), 0, 0, 0), Pace.of(input.concurrency(config), 1));
        wave.addNotes(found.notes());
        BucketGuards guards = new BucketGuards(store, buckets, config, requests);
        store.write(
                run.buckets(), guards.readAll(tables.stream().map(Table::name).toList()), WriteCondition.NONE);
        wave.addNotes(guards.warnings());
        SearchResult<Job> unfinished = input.dryRun()
                ? SearchResult.none(List.of())
                : finder.unfinished(run.liveness(store, request.startTime()));
        wave.addNotes(unfinished.notes());
        int fitting = WavePlanner.Limits.DEFAULT.folders();
        unfinished.items().stream().limit(fitting).forEach(wave::addResuming);
        return wave.write(
                store,
                0,
                unfinished.items().stream()
                        .skip(fitting)
                        .map(job -> new PendingJob(job, PendingJob.Status.RESUMING))
                        .toList(),
                null);
    }

    /** Only a range of days is split. A repartition's waves hold one month of every table, and so are spread already. */
    private static @Nullable RunSplit split(RunInput input, LakeConfig config, int tables) {
        return input.selection()
                .namedDays()
                .map(days -> tables * (ChronoUnit.DAYS.between(days.first(), days.last()) + 1))
                .flatMap(folders -> RunSplit.of(
                        tables,
                        Math.min(folders, input.maxFolders(config)),
                        input.concurrency(config),
                        config.usesCatalogSwap() && !input.dryRun()))
                .orElse(null);
    }

    private static boolean isLanding(LakeConfig config, Table table) {
        return config.landings().stream().anyMatch(landing -> landing.from().equals(table.location()));
    }

    /** Refuses what could only end as a run that did nothing, or the wrong thing. */
    private static void check(RunInput input, LakeConfig config, Instant now) {
        LocalDate from = input.selection().from();
        if (from != null && from.isAfter(LocalDate.ofInstant(now, ZoneOffset.MAX))) {
            throw new UsageException(
                    "Cannot select the days", "from (" + from + ") is in the future", "Check its year");
        }
        Location startAt = input.startAt();
        List<Location> trees = config.sourceTrees();
        if (startAt != null && trees.stream().noneMatch(tree -> tree.contains(startAt))) {
            throw new UsageException(
                    "Cannot start at " + startAt,
                    "it is not under the root or a landing: "
                            + trees.stream().map(Location::text).collect(Collectors.joining(", ")),
                    "Give the folder that the earlier run's summary names");
        }
    }

    private static SearchResult<Table> tables(JobFinder finder, LakeConfig config, Selection selection, Instant now) {
        SearchResult<Table> found = finder.tables();
        if (found.items().isEmpty()
                && found.without(NoteReason.UNMATCHED_EXCLUSION).notes().isEmpty()) {
            throw NoTableCheck.noTable(config, selection);
        }
        boolean onlyLandings = found.items().stream().allMatch(table -> isLanding(config, table));
        // The landings must not hide a mistyped root. But a root may be empty until a roll-up fills it.
        boolean needsTables = found.items().isEmpty()
                || (config.hasRoot()
                        && selection.tables().isEmpty()
                        && config.targetsOutsideRoot().size()
                                == config.landings().size());
        if (!onlyLandings || !needsTables) {
            return found;
        }
        NoTableCheck skipped = new NoTableCheck(config, selection, List.of());
        found.notes().forEach(skipped::add);
        return SearchResult.concat(List.of(
                found,
                SearchResult.none(
                        skipped.failure(0, finder.lister(), now).stream().toList())));
    }
}
