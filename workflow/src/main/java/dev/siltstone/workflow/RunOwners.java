package dev.siltstone.workflow;

import dev.siltstone.journal.BatchOwners;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The workflow's executions as owners of batches, as far as their files in the state location show. */
public final class RunOwners implements BatchOwners {
    /** A run that neither waits nor stores an outcome for this long counts as dead. A step takes 15 minutes at most. */
    static final Duration SILENCE = Duration.ofMinutes(25);

    private final ObjectStore store;
    private final WorkflowRun self;
    private final Instant now;
    private final Map<String, Status> statuses = new ConcurrentHashMap<>();
    private final Map<String, Set<Location>> foldersByOwner = new ConcurrentHashMap<>();

    public RunOwners(ObjectStore store, WorkflowRun self, Instant now) {
        this.store = store;
        this.self = self;
        this.now = now;
    }

    @Override
    public String self() {
        return self.id();
    }

    @Override
    public String operator() {
        return "execution " + self.execution();
    }

    @Override
    public Status status(String owner) {
        return statuses.computeIfAbsent(owner, id -> new WorkflowRun(self.state(), id).status(store));
    }

    /** A folder that is parked early in a long wave waits for all the others, which can take longer than its lease. */
    @Override
    public boolean isWaitingFor(String owner, Location folder) {
        return status(owner) == Status.RUNNING
                && foldersByOwner
                        .computeIfAbsent(owner, id -> foldersOfLatestWave(new WorkflowRun(self.state(), id)))
                        .contains(folder);
    }

    /** None if the run is inactive. An execution that was stopped never writes its report. */
    private Set<Location> foldersOfLatestWave(WorkflowRun run) {
        return run
                .readLatestWave(store)
                .filter(wave -> Stream.concat(
                                Stream.ofNullable(wave.until()),
                                Stream.of(run.latestWave(), run.outcomes(wave.number()))
                                        .flatMap(prefix -> store.files(prefix).stream())
                                        .map(StoredObject::modified))
                        .anyMatch(sign -> now.isBefore(sign.plus(SILENCE))))
                .stream()
                .flatMap(wave -> run.readGroups(store, wave.number()).stream())
                .flatMap(group -> group.tasks().stream())
                .map(task -> task.job().folder().location())
                .collect(Collectors.toSet());
    }
}
