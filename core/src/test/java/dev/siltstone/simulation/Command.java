package dev.siltstone.simulation;

import dev.siltstone.batch.FolderPlan;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.batch.LockScope;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Selection;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.config.TableConfig;
import dev.siltstone.job.Job;
import dev.siltstone.job.JobFinder;
import dev.siltstone.job.JobRequest;
import dev.siltstone.job.repartition.LooseMonth;
import dev.siltstone.job.rollup.RollupTarget;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.Catalog;
import dev.siltstone.report.Folder;
import dev.siltstone.store.Location;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one run is asked to do.
 *
 * @param config set on each job that is found, since no setting can spell a target size of a few rows
 * @param scheduled whether it names no day
 * @param ofTable whether its root is the table, and not the lake
 */
record Command(World world, Mode mode, TableConfig config, boolean scheduled, boolean ofTable) {

    private record Key(
            Mode mode, boolean hasLanding, boolean undated, Location state, boolean ofTable, Duration queryTimeout) {}

    private static final Map<Key, LakeConfig> RESOLVED = new ConcurrentHashMap<>();

    Command(World world, Mode mode) {
        this(world, mode, world.setup.settings(), false, false);
    }

    /** The schedule's own job. */
    static Command of(World world) {
        return new Command(world, world.mode);
    }

    static Command inPlace(World world) {
        return new Command(world, world.mode.isInPlace() ? world.mode : Mode.COMPACT);
    }

    Command with(Setup other) {
        return new Command(world, mode, other.settings(), scheduled, ofTable);
    }

    JobFinder finder(WorkerEnvironment environment, JobRequest.Operation operation) {
        return finder(environment, operation, scheduled ? Selection.DAILY : Selection.ALL);
    }

    JobFinder finder(WorkerEnvironment environment, JobRequest.Operation operation, Selection selection) {
        Key key = new Key(
                mode,
                world.mode == Mode.ROLLUP,
                world.setup.undated(),
                environment.state(),
                ofTable,
                world.catalog.queryTimeout);
        return new JobFinder(
                environment.store(),
                (Catalog) environment.store(),
                RESOLVED.computeIfAbsent(key, Command::resolve),
                environment.requests(),
                new JobRequest(operation, selection, world.clock.instant()));
    }

    JobRequest.Operation operation() {
        return switch (mode) {
            case COMPACT, CATALOG, COPY -> JobRequest.Operation.COMPACT;
            case REPARTITION -> JobRequest.Operation.REPARTITION;
            case ROLLUP -> JobRequest.Operation.ROLLUP;
        };
    }

    Job configured(Job job) {
        JobSpec found = job.spec();
        JobSpec spec = new JobSpec(found.folder(), found.table(), config, found.scheduled(), found.runStart());
        if (job instanceof Job.Compact compact) {
            // The finder's settings are not these, so it may be wrong to see work, and cannot tell that there is none.
            FolderPlan preview = compact.preview();
            return new Job.Compact(spec, compact.redirect(), preview != null && preview.hasWork() ? preview : null);
        } else if (job instanceof Job.CompactInTiers tiered) {
            return new Job.CompactInTiers(spec, tiered.datePattern());
        } else if (job instanceof Job.Copy copy) {
            return new Job.Copy(spec, copy.destination(), copy.changedTable(), copy.inTiers());
        } else if (job instanceof Job.Repartition repartition) {
            return new Job.Repartition(spec, repartition.month());
        }
        return job instanceof Job.Rollup rollup ? new Job.Rollup(spec, rollup.target()) : job;
    }

    /** The job that the finder should give, made without it. */
    Job job() {
        return switch (mode) {
            case COMPACT ->
                world.folder.equals(World.TABLE) ? tieredJob() : new Job.Compact(spec(World.FOLDER, World.TABLE), null);
            case CATALOG -> new Job.Compact(spec(World.FOLDER, World.TABLE), world.catalog.redirect());
            case COPY ->
                new Job.Copy(spec(world.folder, World.TABLE), world.copy, World.COPIED_TABLE, world.setup.undated());
            case REPARTITION ->
                new Job.Repartition(spec(World.TABLE, World.TABLE), new LooseMonth("202403", "uuuu/MM/dd/", List.of()));
            case ROLLUP ->
                new Job.Rollup(
                        spec(World.LANDING_DAY, World.LANDING), new RollupTarget(World.FOLDER, World.TABLE, null));
        };
    }

    Job tieredJob() {
        return new Job.CompactInTiers(spec(World.TABLE, World.TABLE), "uuuu/MM/dd/");
    }

    Job restoreJob() {
        return new Job.Restore(spec(world.folder, World.TABLE), null, null, new LockScope(World.TABLE, true));
    }

    private JobSpec spec(Location folder, Location table) {
        return new JobSpec(new Folder("db/loans", folder), table, config, scheduled, world.clock.instant());
    }

    private static LakeConfig resolve(Key key) {
        Map<String, Map<String, List<String>>> landings = key.hasLanding()
                ? Map.of("events", Map.of("from", List.of(World.LANDING.text()), "target", List.of(World.TABLE.text())))
                : Map.of();
        Settings settings = new Settings(Map.of(), List.of(), landings)
                .at(Setting.ROOT, key.ofTable() ? World.TABLE : World.ROOT)
                .at(Setting.STATE, key.state())
                .with(Setting.ACCEPT, "unpartitioned")
                .with(Setting.LOOK_BACK, "60");
        if (key.undated()) {
            settings = settings.with(Setting.UNDATED, "true");
        }
        if (key.mode() == Mode.COPY) {
            settings = settings.at(Setting.OUTPUT, key.ofTable() ? World.COPIED_TABLE : World.OUTPUT);
        } else if (key.mode() == Mode.CATALOG) {
            settings = settings.with(Setting.GLUE_DATABASE, "db")
                    .with(Setting.SWAP, "catalog")
                    .with(Setting.QUERY_TIMEOUT, key.queryTimeout().toMinutes() + "m");
        }
        return settings.resolve();
    }
}
