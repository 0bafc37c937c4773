package dev.siltstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.Settings;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.SelftestFolder;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.store.Json;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.stream.jsonl.JsonToParquetConverter;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.workflow.DailyVacuum;
import dev.siltstone.workflow.Execution;
import dev.siltstone.workflow.FolderTask;
import dev.siltstone.workflow.RunSummary;
import dev.siltstone.workflow.SelftestFailure;
import dev.siltstone.workflow.WorkflowRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionRequest;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.DescribeStateMachineRequest;
import software.amazon.awssdk.services.sfn.model.DescribeStateMachineResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sfn.model.StartExecutionRequest;
import software.amazon.awssdk.services.sfn.model.StartExecutionResponse;
import software.amazon.awssdk.services.sfn.model.StopExecutionRequest;
import software.amazon.awssdk.services.sfn.model.StopExecutionResponse;

/** {@code --workflow}, with the workflow's own steps played in this process. */
class SelftestWorkflowTest {
    private static final String SELFTEST = "selftest s3://lake/dms --workflow --stack Deployed --json";

    /** Each of these would keep the workflow from merging a new file in a hidden folder, or into one file. */
    private static final String SETTINGS = """
            root: s3://lake/dms
            glue-database: lake
            table: real/*
            exclude: [loans, '_*']
            min-age: 12h
            layout: dd-MM-yyyy
            max-rows: 7
            cluster-by: [no_such_column]
            no-backup: true
            retain: 7d
            """;

    @TempDir
    Path folder;

    private final MemoryStore s3 = new MemoryStore(1000, InstantSource.system());
    private final List<String> databasesRead = new ArrayList<>();
    private final Machine machine = new Machine();
    private Shell shell;
    private List<StoredObject> before;

    @BeforeEach
    void deploy() throws IOException {
        shell = new Shell(folder);
        shell.clock = InstantSource.system();
        shell.remote = new FlawedStore(s3, FlawedStore.Flaw.NONE);
        shell.workflow = machine;
        for (int file = 0; file < 3; file++) {
            s3.put(
                    new Location("s3://lake/dms/real/loans/2024/03/05/" + Shell.name(file)),
                    SampleFiles.changeFile(file, 5, Instant.EPOCH));
        }
        s3.put(new Location("s3://state/staging/2024030500000000012345678-0123456789abcdef-0"), new byte[1]);
        before = everything();
        machine.settings = settings("");
    }

    @ParameterizedTest
    @CsvSource({"'',dms,are back", "swap: catalog,dms/below,are back", "output: s3://copies/dms,dms,are unchanged"})
    void theDayGoesThroughWhateverTheSettingsAndNoRealFileIsTouched(String more, String prefix, String originals)
            throws IOException {
        machine.settings = settings(more);

        Shell.Outcome outcome = shell.run(SELFTEST.replace("/dms", "/" + prefix));

        assertThat(SelftestCommandTest.findings(outcome)).as(outcome.out()).isEmpty();
        assertThat(outcome.json()
                        .required("checks")
                        .valueStream()
                        .filter(check -> check.path("place").asString().equals("workflow"))
                        .map(check -> check.path("message").asString()))
                .hasSize(3)
                .last()
                .asString()
                .contains(originals);
        assertThat(databasesRead).containsExactly("lake");
        assertThat(machine.summary.vacuumed()).isNull();
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void aRoleThatIsDeniedFailsTheSelftestAndNotTheExecution() {
        machine.denied = InterceptedStore.Verb.COPY;

        Shell.Outcome outcome = shell.run(SELFTEST);

        assertThat(SelftestCommandTest.findings(outcome)).containsExactly("FAIL merge");
        assertThat(outcome.out()).contains("the test says so");
        assertThat(machine.summary.failure()).isNull();
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void ctrlCStopsTheExecutionAndRemovesWhatAFunctionWritesAfterwards() {
        machine.hangs = true;
        AtomicInteger sleeps = new AtomicInteger();
        shell.sleeper = time -> {
            shell.slept = shell.slept.plus(time);
            shell.stopRequest.request();
            // A function that writes in each of the first two waits.
            if (machine.stopped && sleeps.incrementAndGet() <= 2) {
                s3.put(machine.summary.report().parent().resolve("late-" + sleeps), new byte[1]);
            }
        };

        Shell.Outcome outcome = shell.run(SELFTEST);

        assertThat(outcome.exit()).isEqualTo(130);
        assertThat(sleeps).hasValue(3);
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void anExecutionThatNeverEndsIsStopped() {
        machine.hangs = true;

        Shell.Outcome outcome = shell.run(SELFTEST);

        assertThat(outcome.out()).contains("had not ended after 10 minutes");
        assertThat(machine.stopped).isTrue();
        assertThat(everything()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3://lake/other                  | true  | Name s3://lake/dms/ or a prefix below it
            s3://lake/dms --state s3://other | true  | uses s3://state/
            s3://lake/dms                    | false | Deploy it again
            """)
    void whatTheWorkflowWouldRefuseStartsNothing(String flags, boolean current, String why) {
        machine.lastState = current ? SelftestFailure.STATE : "Done";

        Shell.Outcome outcome = shell.run("selftest --workflow --stack Deployed " + flags);

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains(why);
        assertThat(machine.summary).isNull();
    }

    private Settings settings(String more) throws IOException {
        return Settings.read(Files.writeString(folder.resolve("deployed.yaml"), SETTINGS + more));
    }

    private List<StoredObject> everything() {
        return Stream.of("lake", "state", "copies")
                .flatMap(bucket -> s3.list(Location.s3(bucket, ""), Listing.Depth.ALL).objects().stream())
                .toList();
    }

    private final class Machine implements SfnClient {
        Settings settings;
        String lastState = SelftestFailure.STATE;
        InterceptedStore.Verb denied;
        boolean hangs;
        boolean stopped;
        RunSummary summary;

        @Override
        public DescribeStateMachineResponse describeStateMachine(DescribeStateMachineRequest request) {
            Map<String, Object> states =
                    Map.of("Start", Map.of("Parameters", Map.of("settings", settings.toJson())), lastState, Map.of());
            return DescribeStateMachineResponse.builder()
                    .definition(Json.MAPPER.writeValueAsString(Map.of("StartAt", "Start", "States", states)))
                    .build();
        }

        @Override
        public StartExecutionResponse startExecution(StartExecutionRequest request) {
            ObjectStore store = new InterceptedStore(s3, (verb, location, call) -> {
                assertThat(verb == InterceptedStore.Verb.LIST || location.text().contains(SelftestFolder.PREFIX))
                        .as("%s %s", verb, location)
                        .isTrue();
                if (verb == denied) {
                    throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
                }
                return call.get();
            });
            Execution execution = new Execution(store);
            execution.config = settings.resolve();
            execution.now = Instant.now();
            execution.catalog = database -> {
                databasesRead.add(database);
                return List.of();
            };
            execution.child = task -> finish(task, store);
            execution.vacuum = position -> DailyVacuum.advance(environment(position.run(), store), position);
            summary = execution.run(request.input());
            return StartExecutionResponse.builder().build();
        }

        private FolderTask finish(FolderTask first, ObjectStore store) {
            BatchRunner runner = new BatchRunner(
                    environment(first.run(), store),
                    new ParquetMerger(Fanout.SERIAL),
                    new JsonToParquetConverter(Fanout.SERIAL),
                    BatchLimits.DEFAULT);
            FolderTask task = first;
            while (task.progress().next() != JobProgress.Step.DONE) {
                task = task.advance(runner, 1);
            }
            return task;
        }

        private WorkerEnvironment environment(WorkflowRun run, ObjectStore store) {
            return new WorkerEnvironment(
                    store, run.state(), InstantSource.system(), new SecureRandom(), Fanout.SERIAL, run::id, folder);
        }

        @Override
        public DescribeExecutionResponse describeExecution(DescribeExecutionRequest request) {
            return DescribeExecutionResponse.builder()
                    .startDate(Instant.EPOCH)
                    .status(hangs ? ExecutionStatus.RUNNING : ExecutionStatus.SUCCEEDED)
                    .output(Json.MAPPER.writeValueAsString(summary))
                    .build();
        }

        @Override
        public StopExecutionResponse stopExecution(StopExecutionRequest request) {
            stopped = true;
            return StopExecutionResponse.builder().build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }
}
