package dev.siltstone.workflow;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.siltstone.SiltstoneException;
import dev.siltstone.journal.BatchOwners;
import dev.siltstone.journal.OwnerLiveness;
import dev.siltstone.lake.SelftestFolder;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.Versioned;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One execution of the workflow or one of its subruns, and where its files lie in the state location. Each owns its batches. */
public record WorkflowRun(Location state, String id) {
    /** The folder of the state location that holds every run's files. */
    public static final String FOLDER = "runs/";

    /** The part of it that holds auto-compaction's passes, which expire. */
    public static final String PASSES = FOLDER + "auto/";

    /** No execution's name has a slash. */
    private static final String SUBRUNS = "/subruns/";

    private static final String RETRIED = "retried/";

    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** The run of an execution, whose name alone can be used again after 90 days. */
    public static WorkflowRun of(Location state, String execution, Instant startTime) {
        return new WorkflowRun(state, STAMP.format(startTime) + "-" + execution);
    }

    /** The same for a pass of auto-compaction. */
    static WorkflowRun ofPass(Location state, String execution, Instant startTime) {
        return inFolder(state, state.resolve(PASSES + of(state, execution, startTime).id + "/"));
    }

    /** When the run of a folder started. Empty if the folder is not named like a run's. */
    static Optional<Instant> startOf(Location folder) {
        try {
            return Optional.of(Instant.from(STAMP.parse(folder.name(), new ParsePosition(0))));
        } catch (DateTimeException notARun) {
            return Optional.empty();
        }
    }

    /** The last pass that started after a time, and before this one. */
    Optional<WorkflowRun> passBefore(ObjectStore store, Instant since) {
        return store.pages(state.resolve(PASSES), Listing.after(STAMP.format(since)))
                .flatMap(page -> page.folders().stream())
                .filter(folder -> folder.compareTo(file("")) < 0)
                .max(Comparator.naturalOrder())
                .map(folder -> inFolder(state, folder));
    }

    private static WorkflowRun inFolder(Location state, Location folder) {
        return new WorkflowRun(state, state.resolve(FOLDER).relativize(folder.parent()) + folder.name());
    }

    /** Whether it works in a selftest's scratch folders, and so must not show in any alarm. */
    @JsonIgnore
    public boolean isSelftest() {
        return SelftestFolder.isOne(state);
    }

    @JsonIgnore
    public boolean isSubrun() {
        return id.contains(SUBRUNS);
    }

    WorkflowRun subrun(int index) {
        return new WorkflowRun(state, String.format(Locale.ROOT, "%s%s%04d", id, SUBRUNS, index));
    }

    int subrunIndex() {
        return Integer.parseInt(id.substring(id.lastIndexOf('/') + 1));
    }

    /** The execution's own run. */
    private WorkflowRun whole() {
        return isSubrun() ? new WorkflowRun(state, id.substring(0, id.indexOf(SUBRUNS))) : this;
    }

    /** The execution's name in Step Functions. */
    String execution() {
        return whole().id.substring(id.indexOf('-') + 1);
    }

    /** The summary, once the run has written its report. */
    public Optional<RunSummary> summary(ObjectStore store) {
        return store.read(report(), RunSummarizer.Report.class)
                .map(report -> report.value().summary());
    }

    OwnerLiveness liveness(ObjectStore store, Instant now) {
        return new OwnerLiveness(new RunOwners(store, this, now), now);
    }

    BatchOwners.Status status(ObjectStore store) {
        if (!store.files(report()).isEmpty()) {
            return BatchOwners.Status.ENDED;
        }
        if (isSubrun()) {
            return whole().status(store);
        }
        return store.files(scope()).isEmpty() ? BatchOwners.Status.UNKNOWN : BatchOwners.Status.RUNNING;
    }

    /** Its latest wave, once it has made one. */
    Optional<RunPosition.Wave> readLatestWave(ObjectStore store) {
        return store.read(latestWave(), RunPosition.Wave.class).map(Versioned::value);
    }

    Location scope() {
        return whole().file("scope.json");
    }

    /** The rules of the buckets that it writes to, as they were at its start. */
    Location buckets() {
        return whole().file("buckets.json");
    }

    /** The first position of each subrun. */
    Location subruns() {
        return file("subruns.json");
    }

    /** How many folders each subrun has taken. */
    Location claims() {
        return whole().file("claims.json");
    }

    /** That of a subrun is only its last position. */
    Location report() {
        return file("report.json");
    }

    /** What a wave's listing found that takes no child execution. */
    Location listed(int wave) {
        return file(wave, "listed.json");
    }

    /** A copy of the latest wave's part of the position, for those who follow the run. */
    Location latestWave() {
        return file("latest-wave.json");
    }

    /** The jobs that a wave left for later ones. */
    Location waiting(int wave) {
        return file(wave, "waiting.json");
    }

    Location outcomes(int wave) {
        return file(wave, "outcomes/");
    }

    Location tasks(int wave) {
        return file(wave, "tasks.json");
    }

    Location outcome(int wave, int task) {
        return outcomes(wave).resolve(task + ".json");
    }

    /** Holds a file for each group of the wave whose step was retried. */
    Location retried(int wave) {
        return file(wave, RETRIED);
    }

    /** That file, for the group whose first task has this outcome. */
    static Location retried(Location outcome) {
        return outcome.parent().parent().resolve(RETRIED + outcome.name());
    }

    List<TaskGroup> readGroups(ObjectStore store, int wave) {
        return List.of(read(store, tasks(wave), TaskGroup[].class));
    }

    Location report(int wave) {
        return file(wave, "report.json");
    }

    /** Reads a file that an earlier state wrote. */
    static <T> T read(ObjectStore store, Location file, Class<T> type) {
        return store.read(file, type)
                .map(Versioned::value)
                .orElseThrow(() -> new SiltstoneException(
                        "Could not read " + file, "it was deleted during the run", "Start a new execution"));
    }

    private Location file(int wave, String name) {
        return file(String.format(Locale.ROOT, "waves/%04d/%s", wave, name));
    }

    private Location file(String name) {
        return state.resolve(FOLDER + id + "/" + name);
    }
}
