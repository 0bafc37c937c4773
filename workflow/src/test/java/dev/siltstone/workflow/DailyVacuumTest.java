package dev.siltstone.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.config.Setting;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.journal.StatePaths;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.store.Json;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DailyVacuumTest {
    private static final Location BACKUPS = Execution.STATE.resolve(StatePaths.BACKUPS);

    private final MemoryStore store = new MemoryStore();
    private final Execution execution = new Execution(store);

    @TempDir
    Path scratch;

    @BeforeEach
    void compactThreeDaysAndWaitYears() {
        TestRunner runner = new TestRunner(worker(store, InstantSource.system()), new ParquetMerger(Fanout.SERIAL));
        for (int day = 1; day <= 3; day++) {
            Location folder = Execution.ROOT.resolve("loans/a/2020/01/0" + day + "/");
            store.put(folder.resolve("1.parquet"), SampleFiles.changeFile(1, 5, Instant.EPOCH));
            store.put(folder.resolve("2.parquet"), SampleFiles.changeFile(2, 5, Instant.EPOCH));
            runner.run(Execution.job(folder));
        }
        InstantSource later = InstantSource.offset(InstantSource.system(), Duration.ofDays(1000));
        execution.vacuum = position -> DailyVacuum.advance(worker(store, later), position);
    }

    @Test
    void theDailyRunVacuumsOnceRetainIsSet() {
        assertThat(execution.run("{}").vacuumed()).isNull();
        assertThat(backups()).hasSize(3);

        execution.config = execution.config.with(Setting.RETAIN, "30d");

        assertThat(execution.run("{}").vacuumed().backups()).isEqualTo(3);
        assertThat(backups()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'dryRun': true}",
                "{'auto': true}",
                "{'tables': ['loans/*']}",
                "{'from': '2020-01-01', 'to': '2020-01-03'}"
            })
    void noOtherRunVacuums(String input) {
        execution.config = execution.config.with(Setting.RETAIN, "30d");

        assertThat(execution.run(input).vacuumed()).isNull();
        assertThat(backups()).hasSize(3);
    }

    @Test
    void aVacuumThatRunsOutOfTimeGoesOnInTheNextInvocation() {
        ObjectStore oneToAPage = new InterceptedStore(store, (verb, location, call) -> {
            Object result = call.get();
            return BACKUPS.contains(location)
                            && result instanceof Listing page
                            && page.objects().size() > 1
                    ? new Listing(
                            page.objects().subList(0, 1),
                            List.of(),
                            page.objects().get(0).location().text())
                    : result;
        });
        AtomicLong hours = new AtomicLong(24_000);
        InstantSource hurried = () -> Instant.now().plus(Duration.ofHours(hours.incrementAndGet()));
        AtomicInteger invocations = new AtomicInteger();
        execution.config = execution.config.with(Setting.RETAIN, "30d");
        execution.vacuum = position -> {
            invocations.incrementAndGet();
            String state = Json.MAPPER.writeValueAsString(DailyVacuum.advance(worker(oneToAPage, hurried), position));
            return Json.MAPPER.readValue(state, RunPosition.class);
        };

        assertThat(execution.run("{}").vacuumed().backups()).isEqualTo(3);
        assertThat(invocations).hasValue(3);
    }

    @Test
    void aFailedVacuumFailsTheRunWithItsCause() {
        execution.vacuum = at -> new RunPosition(
                at.run(), at.wave(), null, at.pace(), null, null, new StepFailure("Sandbox.Timedout", "late"));

        assertThat(execution.run("{}").failure()).contains("the vacuum", "Sandbox.Timedout (late)");
    }

    private List<StoredObject> backups() {
        return store.list(BACKUPS, Listing.Depth.ALL).objects();
    }

    private WorkerEnvironment worker(ObjectStore through, InstantSource clock) {
        return new WorkerEnvironment(
                through, Execution.STATE, clock, new Random(1), Fanout.SERIAL, () -> "run", scratch);
    }
}
