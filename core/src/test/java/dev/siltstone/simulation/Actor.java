package dev.siltstone.simulation;

import dev.siltstone.Fanout;
import dev.siltstone.commit.ProvenStores;
import dev.siltstone.journal.BatchOwners;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.store.Location;
import java.util.function.Consumer;

/**
 * One process or Lambda invocation.
 *
 * @param run the owner that it acts as, which the invocations of one workflow share
 * @param seesDeaths whether it can tell at once that another run has ended, as on one machine
 */
record Actor(World world, String name, String run, Location state, boolean seesDeaths, ProvenStores proven)
        implements BatchOwners {
    Actor(World world, String name, String run, Location state, boolean seesDeaths) {
        this(world, name, run, state, seesDeaths, new ProvenStores());
    }

    Actor(World world, String name, Location state) {
        this(world, name, name, state, false);
    }

    /** Another invocation in the same run. */
    Actor twin() {
        return new Actor(world, name + "'", run, state, seesDeaths);
    }

    void start(int delay, Consumer<WorkerEnvironment> job) {
        world.living.merge(run, 1, Integer::sum);
        world.scheduler.spawn(delay, () -> {
            try {
                job.accept(worker(moment -> {}));
            } finally {
                world.living.merge(run, -1, Integer::sum);
            }
        });
    }

    WorkerEnvironment worker(Consumer<Moment> atEachMoment) {
        Connection store = new Connection(this, atEachMoment);
        return new WorkerEnvironment(
                store, state, store::now, world.random, Fanout.SERIAL, this, Workspace.FOLDER, store);
    }

    boolean suffers(Fault fault, boolean atWrite) {
        return world.strikes(name, fault, atWrite);
    }

    @Override
    public String self() {
        return run;
    }

    @Override
    public Status status(String owner) {
        Integer living = seesDeaths ? world.living.get(owner) : null;
        return living == null ? Status.UNKNOWN : living == 0 ? Status.ENDED : Status.RUNNING;
    }

    @Override
    public boolean isWaitingFor(String owner, Location folder) {
        return seesDeaths && world.parked.contains(owner);
    }
}
