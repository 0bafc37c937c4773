package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.config.Setting;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.FileNames;
import dev.siltstone.store.Location;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import dev.siltstone.testing.TestSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleTableCheckTest {
    private static final Location TABLE = ROOT.resolve("loans/a/");
    private static final String TODAY = "2024/03/06/";

    private final MemoryStore store = new MemoryStore(1000, () -> NOW.minus(Duration.ofHours(2)));
    private final List<Location> listed = new ArrayList<>();
    private final Execution execution = new Execution(new InterceptedStore(store, (verb, location, call) -> {
        if (verb == InterceptedStore.Verb.LIST) {
            listed.add(location);
        }
        return call.get();
    }));

    @BeforeEach
    void start() {
        execution.config = TestSettings.lake("root", ROOT.text(), "auto-compact", "true", "auto-files", "3");
    }

    @ParameterizedTest
    @CsvSource({
        ", 2024/03/06/, true",
        ", 2024/03/06/07/, true",
        "dt=yyyy-MM-dd, dt=2024-03-06/, true",
        "yyyyMMddHH, 2024030607/, true",
        "yyyy/MM, 2024/03/, true",
        ", dt=2024-03-06/, false"
    })
    void aTableIsPassedOverUntilItsFolderHasEnoughFiles(String layout, String folder, boolean expected) {
        if (layout != null) {
            execution.config = execution.config.with(Setting.LAYOUT, layout);
        }
        write(folder, "1", "2");

        assertThat(pass().folders()).as("with no pass before it").isOne();
        assertThat(pass().folders()).isEqualTo(expected ? 0 : 1);
        assertThat(execution.folders()).isEmpty();

        write(folder, "3");
        pass();
        assertThat(execution.folders()).containsExactly(TABLE.resolve(folder));
    }

    @Test
    void anIdleTableCostsOneListingBesideThoseThatFindIt() {
        write(TODAY, "1");
        pass();
        listed.clear();

        pass();

        assertThat(listed)
                .filteredOn(prefix -> prefix.text().contains("loans/a/"))
                .containsExactly(TABLE, TABLE.resolve("2024/"), TABLE.resolve(TODAY));
    }

    @Test
    void tenOutputsOrALockAreWork() {
        write(TODAY, "1");
        pass();
        store.put(TABLE.resolve(TODAY + FileNames.LOCK), new byte[1]);
        assertThat(pass().folders()).isOne();

        store.remove(TABLE.resolve(TODAY + FileNames.LOCK));
        IntStream.range(0, 10).forEach(file -> write(TODAY, "0" + file + "_merged-0001-1-00001"));
        assertThat(pass().folders()).isOne();
    }

    @Test
    void aDamagedFileIsReportedByEveryPassUntilItIsGone(@TempDir Path scratch) {
        execution.child = task -> {
            WorkerEnvironment environment = new WorkerEnvironment(
                    store, STATE, () -> execution.now, new Random(1), Fanout.SERIAL, task.run()::id, scratch);
            return task.with(new TestRunner(environment, new LineMerger()).advance(task.job(), task.progress()));
        };
        write(TODAY, "1", "2");
        pass();
        store.put(TABLE.resolve(TODAY + "3.parquet"), new byte[1]);

        for (int pass = 0; pass < 3; pass++) {
            assertThat(pass().problems()).contains("3.parquet");
        }
        store.remove(TABLE.resolve(TODAY + "3.parquet"));

        assertThat(pass().problems()).isNull();
        assertThat(pass().folders()).isZero();
    }

    @Test
    void nothingIsPassedOverByAPassThatAPersonStartedOrAfterOneThatDidNotEnd() {
        write(TODAY, "1");
        store.remove(pass().report());
        assertThat(pass().folders()).isOne();

        execution.now = execution.now.plusSeconds(60);
        assertThat(execution.run("{'auto': true}").folders()).isOne();
    }

    private RunSummary pass() {
        execution.now = execution.now.plus(Duration.ofMinutes(15));
        return execution.run("{'auto': true, 'scheduledTime': '" + execution.now + "'}");
    }

    private void write(String folder, String... names) {
        for (String name : names) {
            store.put(TABLE.resolve(folder + name + ".parquet"), LineMerger.file("A", List.of("row " + name)));
        }
    }
}
