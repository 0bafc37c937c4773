package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.MemoryStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PassExpiryTest {
    private static final Location PASSES = STATE.resolve(WorkflowRun.PASSES);
    private static final Instant EXPIRED = NOW.plus(PassExpiry.KEPT).plusSeconds(1);

    private Instant now = NOW;
    private final MemoryStore store = new MemoryStore(1000, () -> now);
    private final Execution execution = new Execution(store);
    private ObjectStore vacuumed = store;
    private Location report;

    @TempDir
    Path scratch;

    @BeforeEach
    void runAPass() {
        store.put(ROOT.resolve("loans/a/2024/03/06/1.parquet"), new byte[1]);
        execution.vacuum = position -> DailyVacuum.advance(
                new WorkerEnvironment(vacuumed, STATE, () -> now, new Random(1), Fanout.SERIAL, () -> "run", scratch),
                position);
        report = execution.run("{'auto': true}").report();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'auto': true}"})
    void withoutRetainAnOldPassGoesAndNothingElse(String input) {
        execution.run("{}");
        Stream.of(
                        "journals/a.json",
                        "backups/a.tar.zst",
                        "staging/a",
                        "runs/auto/notes.txt",
                        "runs/auto/2020/notes.txt")
                .forEach(name -> store.put(STATE.resolve(name), new byte[1]));
        List<StoredObject> others = store.list(STATE, Listing.Depth.ALL).objects().stream()
                .filter(file -> !report.parent().contains(file.location()))
                .toList();

        runAt(EXPIRED, input);

        assertThat(PASSES.contains(report)).isTrue();
        assertThat(store.list(report.parent(), Listing.Depth.ALL).objects()).isEmpty();
        assertThat(store.list(STATE, Listing.Depth.ALL).objects()).containsAll(others);
    }

    @Test
    void aPassStaysWholeForThirtyDaysAfterItsLastWrite() {
        now = NOW.plus(Duration.ofDays(13));
        store.put(report, store.bytes(report));
        List<StoredObject> redriven =
                store.list(report.parent(), Listing.Depth.ALL).objects();

        runAt(EXPIRED, "{}");
        assertThat(store.list(report.parent(), Listing.Depth.ALL).objects()).isEqualTo(redriven);

        runAt(EXPIRED.plus(Duration.ofDays(13)), "{}");
        assertThat(store.list(PASSES, Listing.Depth.ALL).objects()).isEmpty();
    }

    @Test
    void aDryRunDeletesNothing() {
        runAt(EXPIRED, "{'auto': true, 'dryRun': true}");

        assertThat(store.files(report)).hasSize(1);
    }

    @Test
    void aRefusedDeleteIsNotHidden() {
        vacuumed = new InterceptedStore(store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        });

        assertThatThrownBy(() -> runAt(EXPIRED, "{}")).hasMessageContaining(PASSES.text());
    }

    private void runAt(Instant time, String input) {
        now = time;
        execution.now = time;
        execution.run(input);
    }
}
