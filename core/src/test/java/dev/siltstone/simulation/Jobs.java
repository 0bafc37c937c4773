package dev.siltstone.simulation;

import dev.siltstone.batch.BatchRunner;
import dev.siltstone.batch.JobPreview;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.Selection;
import dev.siltstone.job.Job;
import dev.siltstone.job.JobFinder;
import dev.siltstone.job.JobRequest;
import dev.siltstone.journal.Journal;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.report.Note;
import dev.siltstone.report.SearchResult;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.LineConverter;
import dev.siltstone.vacuum.Vacuum;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What actors do: the product's own finder and runner, called as the command line and the workflow call them. */
final class Jobs {

    static final String VACUUM = "vacuum";
    static final String COPY = "copy";
    static final Duration RETAIN = Duration.ofDays(7);

    private Jobs() {}

    /** A run of the command line. Like the others, it gives the run's notes. */
    static List<Note> run(WorkerEnvironment environment, Command command) {
        return run(
                environment,
                command,
                command.finder(environment, command.operation()),
                job -> inOneLoop(environment, job));
    }

    static List<Note> restore(World world, WorkerEnvironment environment) {
        return restore(world, environment, Selection.ALL);
    }

    static List<Note> restore(World world, WorkerEnvironment environment, Selection selection) {
        Command command = new Command(world, Mode.COMPACT);
        JobFinder finder = command.finder(environment, JobRequest.Operation.RESTORE, selection);
        return run(environment, command, finder, job -> inOneLoop(environment, job));
    }

    /** A run that is given its job. It saves the search, which costs as much as a batch. */
    static List<Note> runGiven(WorkerEnvironment environment, Command command, Job job) {
        List<Note> notes = recover(environment, command);
        notes.addAll(inOneLoop(environment, job));
        return notes;
    }

    static List<Note> workflow(WorkerEnvironment environment, Command command) {
        return run(
                environment,
                command,
                command.finder(environment, command.operation()),
                job -> inSteps(environment, job));
    }

    /** Only the start of a run, which resumes the unfinished batches in the lake. */
    static List<Note> recover(World world, WorkerEnvironment environment) {
        return recover(environment, new Command(world, Mode.COMPACT));
    }

    static List<Note> recover(WorkerEnvironment environment, Command command) {
        return each(
                environment,
                command.finder(environment, command.operation()).unfinished(environment.liveness()),
                job -> inOneLoop(environment, job));
    }

    static void vacuum(WorkerEnvironment environment) {
        new Vacuum(environment, RETAIN, false).sweep(List.of(World.ROOT));
    }

    /** A job as the workflow runs it: each step is tried a few times, and then the job gives up. */
    static List<Note> inSteps(WorkerEnvironment environment, Job job) {
        Actor actor = actor(environment);
        World world = actor.world();
        JobProgress progress = job.start();
        if (progress.next() == JobProgress.Step.BACK_UP) {
            // Others act between the preview and the first step, so any preview may be out of date.
            progress = progress.after(new JobPreview(environment.store(), Optional.of(environment.state()), null)
                    .untilWork(job, world.clock.instant(), 0));
        }
        while (progress.next() != JobProgress.Step.DONE) {
            if (progress.next() == JobProgress.Step.WAIT) {
                world.parked.add(actor.run());
                await(world, progress.until());
                world.parked.remove(actor.run());
                progress = progress.resumed();
            }
            JobProgress input = progress;
            JobProgress failed = input.done(List.of());
            progress = invoke(environment, runner -> runner.step(job, input))
                    .or(() -> {
                        world.trace.count("workflow: gave up");
                        return invoke(environment, runner -> runner.giveUp(job, failed));
                    })
                    .orElse(failed);
        }
        return told(environment, progress.notes());
    }

    /** A job may end because the store did not answer. Any other exception fails the schedule. */
    static void untilUnanswered(Runnable job) {
        try {
            job.run();
        } catch (StoreException e) {
            if (!StoreException.isRetryable(e)) {
                throw e;
            }
        }
    }

    /** One invocation, whose result nobody reads. */
    static void once(WorkerEnvironment environment, Function<BatchRunner, JobProgress> step) {
        untilUnanswered(() -> told(environment, step.apply(runner(environment)).notes()));
    }

    private static List<Note> run(
            WorkerEnvironment environment, Command command, JobFinder finder, Function<Job, List<Note>> driver) {
        List<Note> notes = each(environment, finder.unfinished(environment.liveness()), driver);
        notes.addAll(each(
                environment,
                finder.tables(),
                table -> each(environment, finder.jobs(table).map(command::configured), driver)));
        return notes;
    }

    private static <T> List<Note> each(
            WorkerEnvironment environment, SearchResult<T> found, Function<T, List<Note>> work) {
        List<Note> notes = new ArrayList<>(told(environment, found.notes()));
        found.items().forEach(item -> notes.addAll(work.apply(item)));
        return notes;
    }

    /** A job as the command line runs it. */
    static List<Note> inOneLoop(WorkerEnvironment environment, Job job) {
        Actor actor = actor(environment);
        AtomicBoolean stopping = new AtomicBoolean();
        BooleanSupplier interrupt = () -> {
            stopping.set(stopping.get() || actor.suffers(Fault.INTERRUPTED, true));
            return stopping.get();
        };
        JobProgress progress = runner(environment).run(job, job.start(), interrupt);
        while (progress.next() == JobProgress.Step.WAIT && !stopping.get()) {
            await(actor.world(), progress.until());
            progress = runner(environment).run(job, progress.resumed(), interrupt);
        }
        return told(environment, progress.notes());
    }

    /** Retries a step that died. The workflow may also invoke it again with the same input, at once or much later. */
    private static Optional<JobProgress> invoke(
            WorkerEnvironment environment, Function<BatchRunner, JobProgress> step) {
        Actor actor = actor(environment);
        World world = actor.world();
        for (int failures = 0; failures < 3; failures += world.random.nextInt(1, 4)) {
            if (actor.suffers(Fault.STEP_TWICE_AT_ONCE, true)) {
                actor.twin().start(world.random.nextInt(6), twin -> once(twin, step));
            }
            if (actor.suffers(Fault.STEP_DAYS_LATE, true)) {
                actor.twin().start(world.random.nextInt(5, 60), twin -> {
                    world.holdUps++;
                    world.clock.pass(Duration.ofDays(world.random.nextInt(1, 12)));
                    once(twin, step);
                });
            }
            try {
                return Optional.of(step.apply(runner(environment)));
            } catch (StoreException | Crash died) {
                world.trace.note(actor.name(), "DIED", died.getClass().getSimpleName());
            }
        }
        return Optional.empty();
    }

    /** Others act early and late in the wait. A request in flight holds the clock back, so the ticks go on until it lands. */
    private static void await(World world, Instant until) {
        if (world.journals.values().stream().filter(Journal::isRedirecting).count() > 1) {
            world.holdUps++;
        }
        for (int parts = 2; world.clock.instant().isBefore(until); parts = 1) {
            world.scheduler.tick();
            world.scheduler.rest(world.random.nextInt(1, 8));
            if (world.clock.instant().isBefore(until)) {
                world.clock.pass(Duration.between(world.clock.instant(), until).dividedBy(parts));
            }
        }
    }

    private static Actor actor(WorkerEnvironment environment) {
        return (Actor) environment.owners();
    }

    private static BatchRunner runner(WorkerEnvironment environment) {
        Setup setup = actor(environment).world().setup;
        return new BatchRunner(
                environment,
                setup.format().merger,
                new LineConverter(),
                setup.limits(),
                actor(environment).proven());
    }

    private static List<Note> told(WorkerEnvironment environment, List<Note> notes) {
        Actor actor = actor(environment);
        for (Note note : notes) {
            actor.world().trace.note(actor.name(), note.reason(), note.message());
            if (note.message().contains("an unexpected")) {
                throw new Violation("A step met an exception that it does not know: %s", note.message());
            }
        }
        return notes;
    }
}
