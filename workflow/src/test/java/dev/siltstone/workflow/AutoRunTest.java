package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static dev.siltstone.workflow.Execution.STATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.UsageException;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.FileSelection;
import dev.siltstone.config.Settings;
import dev.siltstone.config.TableConfig;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.FileNames;
import dev.siltstone.report.Folder;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutoRunTest {
    private static final String AUTO = "{'auto': true}";
    private static final String SCHEDULED = "{'auto': true, 'scheduledTime': '" + NOW + "'}";
    private static final String TODAY = "loans/a/2024/03/06/";
    private static final String YESTERDAY = "loans/a/2024/03/05/";

    private final MemoryStore store = new MemoryStore(1000, () -> NOW.minus(Duration.ofHours(2)));
    private final List<InterceptedStore.Verb> requests = new ArrayList<>();
    private final Execution execution = new Execution(new InterceptedStore(store, (verb, location, call) -> {
        requests.add(verb);
        return call.get();
    }));
    private final RandomGenerator random = new SplittableRandom(1);

    @TempDir
    Path scratch;

    @BeforeEach
    void start() throws IOException {
        configure("");
        execution.child = task -> {
            FolderTask next = task;
            while (next.progress().next() != JobProgress.Step.DONE) {
                next = next.advance(runner(store, task.run().id()).runner(), 1);
            }
            return next;
        };
    }

    @Test
    void itTakesTheFoldersOfTodayInEachTablesZoneWhateverTheLayout() throws IOException {
        configure("tables: {loans/west: {zone: Pacific/Pago_Pago}}");
        List<String> open = List.of(
                TODAY,
                "loans/hours/2024/03/06/07/",
                "loans/hours/2024/03/06/10/",
                "loans/months/2024/03/",
                "loans/west/2024/03/05/");
        open.forEach(this::fill);
        List.of(YESTERDAY, "loans/hours/2024/03/05/23/", "loans/months/2024/02/", "loans/west/2024/03/06/")
                .forEach(this::fill);

        assertThat(execution.run(AUTO).merged().filesOut()).isEqualTo(5);
        assertThat(execution.folders())
                .isEqualTo(open.stream().map(ROOT::resolve).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            auto-compact: true                                          | cards/b loans/a
            tables: {loans/*: {auto-compact: true}}                     | loans/a
            tables: {loans/*: {auto-compact: false}}                    | cards/b
            tables: {loans/*: {auto-files: 4}}                          | cards/b
            """)
    void theSettingsPickItsTables(String yaml, String tables) throws IOException {
        configure(yaml);
        fill(TODAY);
        fill("cards/b/2024/03/06/");

        execution.run(AUTO);

        assertThat(execution.folders())
                .isEqualTo(Stream.of(tables.split(" ", -1))
                        .map(table -> ROOT.resolve(table + "/2024/03/06/"))
                        .toList());
    }

    @Test
    void aRestoredFolderIsLeftAlone() {
        fill(TODAY);
        execution.run(AUTO);
        runner(store, "person").restore(new Folder("loans/a", ROOT.resolve(TODAY)), null);

        assertThat(execution.run(AUTO).notes()).containsOnlyKeys(NoteReason.RESTORED);
        assertThat(store.files(ROOT.resolve(TODAY))).hasSize(3);
    }

    @Test
    void aDamagedFileFailsARunThatAPersonStartedButNotEachScheduledOne() {
        fill(TODAY);
        store.put(ROOT.resolve(TODAY + "9.parquet"), "cut short".getBytes(UTF_8));

        RunSummary scheduled = execution.run(SCHEDULED);

        assertThat(scheduled.failure()).isNull();
        assertThat(scheduled.problems()).contains("9.parquet");
        assertThat(execution.run(AUTO).failure()).contains("9.parquet");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itAndTheDailyRunFinishEachOthersSwapsAndDoNoMoreThere(boolean autoDied) {
        String path = autoDied ? TODAY : YESTERDAY;
        Location folder = ROOT.resolve(path);
        fill(path);
        ObjectStore dying = new InterceptedStore(store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL
                    && folder.contains(location)
                    && !FileNames.isHidden(location.name())) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        });
        TableConfig settings = execution.config.forTable("loans/a", false, autoDied);
        runner(dying, "dead").run(Execution.job("loans/a", folder, settings));
        assertThat(store.files(folder)).hasSize(6);
        store.put(folder.resolve("9.parquet"), LineMerger.file("A", List.of("late")));

        assertThat(execution.run(autoDied ? "{}" : SCHEDULED).notes()).isEmpty();
        assertThat(store.files(folder))
                .extracting(file -> FileNames.generation(file.name()))
                .containsExactly(1, 0);
    }

    @Test
    void aTableWithNothingDueCostsAFewRequestsAndNoChildExecution() {
        List<List<InterceptedStore.Verb>> idleRuns = new ArrayList<>();
        for (String folder : List.of(TODAY, "loans/b/2024/03/06/")) {
            fill(folder);
            execution.run(AUTO);
            store.put(ROOT.resolve(folder + "9.parquet"), LineMerger.file("A", List.of("new")));
            requests.clear();
            execution.waves.clear();
            execution.run(AUTO);
            idleRuns.add(List.copyOf(requests));
        }

        assertThat(execution.folders()).isEmpty();
        assertThat(idleRuns)
                .extracting(run -> run.stream()
                        .collect(Collectors.groupingBy(verb -> verb, TreeMap::new, Collectors.counting()))
                        .toString())
                .containsExactly("{LIST=15, OPEN=12, PUT=11}", "{LIST=23, OPEN=13, PUT=11}");
    }

    @Test
    void copiesAreRefused() throws IOException {
        configure("output: s3://copies/dms");
        fill(TODAY);

        assertThatThrownBy(() -> execution.run(AUTO))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("output is set");
    }

    @Test
    void fullReachesTheJobsOfOneExecutionAndNeedsClustering() throws IOException {
        fill(YESTERDAY);
        assertThatThrownBy(() -> execution.run("{'full': true}")).hasMessageContaining("no table has either");

        configure("cluster-by: id");
        execution.child = task -> task.with(Execution.done(Totals.NONE));
        execution.run("{'full': true}");
        execution.run("{}");

        assertThat(execution.waves.stream().flatMap(List::stream))
                .extracting(task -> task.job().spec().config().fileSelection())
                .containsExactly(FileSelection.FULL, FileSelection.USUAL);
    }

    private void configure(String yaml) throws IOException {
        execution.config = Settings.read(Files.writeString(
                        scratch.resolve("siltstone.yaml"), "root: " + ROOT + "\nauto-files: 3\n" + yaml))
                .resolve();
    }

    private void fill(String folder) {
        for (int file = 1; file <= 3; file++) {
            store.put(ROOT.resolve(folder + file + ".parquet"), LineMerger.file("A", List.of("row " + file)));
        }
    }

    private TestRunner runner(ObjectStore through, String owner) {
        return new TestRunner(
                new WorkerEnvironment(
                        through, STATE, InstantSource.fixed(NOW), random, Fanout.SERIAL, () -> owner, scratch),
                new LineMerger());
    }
}
