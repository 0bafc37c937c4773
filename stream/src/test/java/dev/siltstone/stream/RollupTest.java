package dev.siltstone.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.batch.BatchRunner;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.config.TableConfig;
import dev.siltstone.format.Clustering;
import dev.siltstone.format.SpaceFillingCurve;
import dev.siltstone.format.WriteOptions;
import dev.siltstone.format.merge.ParquetMerger;
import dev.siltstone.format.read.ParquetJava;
import dev.siltstone.job.Job;
import dev.siltstone.job.rollup.RollupTarget;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.Folder;
import dev.siltstone.report.FolderReport;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.TextObject;
import dev.siltstone.stream.jsonl.JsonToParquetConverter;
import dev.siltstone.testing.DuckDb;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.JsonFeed;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestRunner;
import dev.siltstone.testing.TestSettings;
import dev.siltstone.vacuum.Vacuum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RollupTest {
    private static final Location LANDED = Location.s3("landing", "ais/2024/03/05/");
    private static final Location TARGET = TestLake.ROOT.resolve("db/loans/");

    @TempDir
    Path scratch;

    private TestLake lake;
    private int sent;

    @BeforeEach
    void land() {
        lake = new TestLake(scratch);
        sent = 0;
        send("a");
        send("a");
        send("b");
    }

    @Test
    void aDayBecomesOneFileAndSoDoLateMessagesWithIt() throws IOException {
        assertThat(rollUp(lake.store).totals().rows()).isEqualTo(3);
        assertThat(rollUp(lake.store).totals()).isEqualTo(Totals.NONE);
        send("c");

        assertThat(rollUp(lake.store).notes()).isEmpty();

        assertThat(lake.names())
                .singleElement()
                .asString()
                .startsWith("rollup-")
                .contains("_merged");
        assertEachMessageOnce();
    }

    @ParameterizedTest
    @EnumSource
    void theSameMessagesGiveTheSameTableInAnyFormAndAnyOrderOfFieldsAndDays(JsonFeed.Form form) throws IOException {
        for (int seed = 0; seed < 4; seed++) {
            lake = new TestLake(scratch);
            JsonFeed feed = new JsonFeed(100L * form.name().hashCode() + seed);
            List<Path> files = new ArrayList<>();
            for (JsonFeed.Day day : feed.days()) {
                Location landed = Location.s3("landing", "ais/" + day.path());
                lake.store.put(landed.resolve("feed"), feed.file(day, form));
                runner(lake.store, "run").run(job(landed, false, null));
                assertThat(lake.contents(landed)).isEmpty();
                files.addAll(download(TARGET.resolve(day.path())));
            }

            String table = "read_parquet(" + files.stream().map(DuckDb::literal).toList() + ", union_by_name = true)";
            assertThat(DuckDb.query(JsonFeed.SELECT.formatted(table)))
                    .as("seed %d", seed)
                    .map(Object::toString)
                    .isEqualTo(JsonFeed.rows());
            assertThat(DuckDb.query("DESCRIBE FROM " + table)).hasSameSizeAs(JsonFeed.COLUMNS.split(", ", -1));
        }
    }

    @Test
    void aRestoreGivesBackTheLinesByteForByteAndTheScheduleLeavesThem() {
        Map<String, String> landed = new TreeMap<>(lake.contents(LANDED));
        rollUp(lake.store);
        send("c");
        landed.putAll(lake.contents(LANDED));
        rollUp(lake.store);

        assertThat(restore().notes()).isEmpty();

        assertThat(lake.contents(LANDED)).isEqualTo(landed);
        assertThat(lake.names()).isEmpty();
        assertThat(runner(lake.store, "run").run(job(LANDED, true, null)).notes())
                .extracting(Note::reason)
                .containsExactly(NoteReason.RESTORED);
    }

    @Test
    void aLineThatComesAtAnyMomentOfARunThatDiesAtAnyLaterOneEndsUpThereOnce() throws IOException {
        int calls = disturbedRun(-1, -1);
        Set<Integer> survivors = new HashSet<>();
        for (int late = 0; late < calls; late++) {
            for (int death : List.of(-1, late, late + 1, late + 3)) {
                land();
                disturbedRun(late, death);
                lake.pass(Duration.ofHours(1));
                runner(lake.store, "next").resumeUnfinished(TARGET);
                survivors.add(lake.contents(LANDED).size());
                rollUp(lake.store);

                assertEachMessageOnce();
            }
        }
        assertThat(survivors).contains(0, 1, 2);
    }

    @Test
    void linesThatWereRestoredAreNotSkippedAsRolledUpBefore() throws IOException {
        rollUp(new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL && location.equals(LANDED.resolve("a.jsonl")) && sent == 3) {
                send("a");
            }
            return call.get();
        }));
        assertEachMessageOnce();

        restore();
        assertThat(lake.names()).isEmpty();
        rollUp(lake.store);

        assertEachMessageOnce();
    }

    @Test
    void aFileThatStayedIsNotRolledUpAgainWhenItsHourGoesIntoTheDay() throws IOException {
        rollUp(new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL && location.equals(LANDED.resolve("a.jsonl")) && sent == 3) {
                send("a");
                lake.store.put(LANDED.resolve("_pending-shard-1"), new byte[1]);
            }
            return call.get();
        }));
        lake.store.files(LANDED.resolve("_pending")).forEach(marker -> lake.store.delete(marker.version()));
        RollupTarget merging = new RollupTarget(TestLake.FOLDER.parent(), TARGET, null, List.of(), TestLake.FOLDER, 0);

        FolderReport report = runner(lake.store, "run")
                .run(new Job.Rollup(job(LANDED, false, null).spec(), merging));

        assertThat(report.totals().rows()).isEqualTo(1);
    }

    @Test
    void aFileThatStayedKeepsItsNameInTheJournalUntilItsOtherLinesAreRolledUp() throws IOException {
        Vacuum vacuum = new Vacuum(lake.worker(lake.store, "vacuum"), Duration.ZERO, false);
        rollUp(new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL && location.equals(LANDED.resolve("a.jsonl")) && sent == 3) {
                send("a");
            }
            if (verb == InterceptedStore.Verb.PUT
                    && sent == 4
                    && TestLake.STATE.resolve("unfinished/").contains(location)) {
                // The run ends before its second batch.
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        }));
        vacuum.sweep(List.of(TARGET));
        assertThat(journals()).contains("a.jsonl").doesNotContain("b.jsonl");

        rollUp(lake.store);
        vacuum.sweep(List.of(TARGET));

        assertEachMessageOnce();
        assertThat(journals()).doesNotContain("a.jsonl");
    }

    @Test
    void badLinesAreSetAsideAndAFileThatIsNoJsonStays() throws IOException {
        append("b", "{\"n\": secret\n");
        lake.store.put(LANDED.resolve("README.txt"), "Ships land here.\n".getBytes(UTF_8));

        List<Note> notes = rollUp(lake.store).notes();

        assertThat(notes)
                .extracting(Note::reason)
                .containsExactlyInAnyOrder(NoteReason.REJECTED_LINES, NoteReason.DAMAGED);
        assertThat(notes).noneMatch(note -> note.message().contains("secret"));
        Note rejects = notes.stream()
                .filter(note -> note.reason() == NoteReason.REJECTED_LINES)
                .findAny()
                .orElseThrow();
        assertThat(lake.store.bytes(rejects.object())).asString(UTF_8).contains("b.jsonl", "secret");
        assertThat(lake.contents(LANDED)).containsOnlyKeys("README.txt");
        Map<String, String> state = lake.contents(TestLake.STATE);
        assertThat(rollUp(lake.store).notes()).extracting(Note::reason).containsExactly(NoteReason.DAMAGED);
        assertThat(lake.contents(TestLake.STATE)).isEqualTo(state);
    }

    @Test
    void aHalfWrittenBatchOfAStreamKeepsTheRollUpAway() {
        lake.store.put(LANDED.resolve("_pending-shard-1"), new byte[1]);

        assertThat(rollUp(lake.store).notes()).extracting(Note::reason).containsExactly(NoteReason.BUSY);
        assertThat(lake.names()).isEmpty();
    }

    @Test
    void theNextDayKeepsTheTypesOfThisOneEvenIfItIsClustered() throws IOException {
        append("b", "{\"n\": 9, \"speed\": 1.5, \"odd\": 1}\n{\"n\": 8, \"odd\": \"1\", \"never\": null}\n");
        Location next = Location.s3("landing", "ais/2024/04/01/");
        lake.store.put(next.resolve("a"), "{\"n\": null, \"speed\": 2, \"odd\": \"x\", \"never\": 3}".getBytes(UTF_8));
        Clustering byN = new Clustering(SpaceFillingCurve.HILBERT, List.of("n"));
        runner(lake.store, "run")
                .run(job(
                        LANDED,
                        false,
                        null,
                        TestSettings.writing(TestLake.SETTINGS, WriteOptions.DEFAULT.withClustering(byN, List.of()))));
        assertThat(lake.names())
                .singleElement()
                .matches(name -> FileNames.clusteringTag(name).isClustered());

        runner(lake.store, "run").run(job(next, false, null));

        Path file = download(TARGET.resolve("2024/04/01/")).get(0);
        assertThat(DuckDb.query("SELECT column_name, column_type FROM (DESCRIBE FROM " + DuckDb.literal(file) + ")"))
                .map(column -> column.get(0) + " " + column.get(1))
                .containsExactly("n BIGINT", "speed DOUBLE", "odd VARCHAR", "never BIGINT");
        assertThat(DuckDb.rows(file).get(0)).containsEntry("odd", "VARCHAR:x");
    }

    @Test
    void aPinnedFileThatIsMissingChangesNothing() {
        Map<String, String> landed = lake.contents(LANDED);

        FolderReport report = runner(lake.store, "run").run(job(LANDED, false, TARGET.resolve("gone.parquet")));

        assertThat(report.notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("Cannot pin");
        assertThat(lake.contents(LANDED)).isEqualTo(landed);
    }

    @Test
    void theRunNamesEachColumnWithRescuedValuesAndDoesNotFail() {
        append("a", "{\"n\": \"secret\"}\n");

        FolderReport report = rollUp(lake.store);

        assertThat(report.needsAttention()).isFalse();
        assertThat(report.notes()).singleElement().satisfies(note -> {
            assertThat(note.reason()).isEqualTo(NoteReason.RESCUED);
            assertThat(note.message()).contains("1 value of n", "_rescued_data").doesNotContain("secret");
        });
    }

    @Test
    void aSchemaThatNoLineFitsChangesNothingAndTheCommonestReasonIsGiven() throws IOException {
        append("a", "{\"other\": 1}\n");
        Map<String, String> landed = lake.contents(LANDED);

        FolderReport report = rollUpPinned("optional boolean n;", Map.of());

        assertThat(report.notes()).singleElement().satisfies(note -> {
            assertThat(note.reason()).isEqualTo(NoteReason.FAILED);
            assertThat(note.message()).contains("its n does not fit the pinned type");
        });
        assertThat(lake.contents(LANDED)).isEqualTo(landed);
        assertThat(lake.names()).isEmpty();
        rollUp(lake.store);
        assertThat(lake.contents(LANDED)).isEmpty();
    }

    @Test
    void requiredColumnsInt96AndSchemaKeysStayAsPinnedThroughALateMessage() throws IOException {
        String columns = "required int32 n; required int96 at; optional int96 seen;"
                + " required group tags (LIST) { repeated group list { required binary element (STRING); } }";
        Map<String, String> keys =
                Map.of("pandas", "{}", "ARROW:schema", "QUJD", "org.apache.spark.sql.parquet.row.metadata", "{ }");
        Map<String, String> allKeys = new TreeMap<>(keys);
        allKeys.put("org.apache.spark.legacyINT96", "");
        append("c", """
                {"n": 7, "at": "2024-03-05T10:00:00.123456+01:00", "tags": []}
                {"n": null, "at": 1709287200, "tags": []}
                {"n": 7, "at": 1709287200, "tags": [null]}
                """);
        assertThat(rollUpPinned(columns, allKeys).notes())
                .extracting(Note::reason)
                .containsExactly(NoteReason.REJECTED_LINES);
        append("d", """
                {"n": 8, "at": "1969-12-31 23:59:59.5", "seen": "1709287200", "tags": ["x", "y"]}
                """);
        assertThat(rollUpPinned(columns, allKeys).notes()).isEmpty();

        List<Path> files = download(TestLake.FOLDER);
        assertThat(files).hasSize(1);
        assertThat(DuckDb.query(
                        "SELECT concat_ws('|', n, \"at\", seen, tags::VARCHAR) FROM " + DuckDb.literal(files.get(0))))
                .containsExactly(
                        List.of("7|2024-03-05 09:00:00.123456|[]"),
                        List.of("8|1969-12-31 23:59:59.5|2024-03-01 10:00:00|[x, y]"));
        FileMetaData footer = ParquetJava.footer(files.get(0));
        assertThat(footer.getSchema().getFields())
                .isEqualTo(ParquetJava.schema(columns).getFields());
        assertThat(footer.getKeyValueMetaData())
                .containsAllEntriesOf(keys)
                .doesNotContainKey("org.apache.spark.legacyINT96");
    }

    @Test
    void aLateMessageThatGivesAColumnOrAListItsFirstValueLeavesOneFile() throws IOException {
        append("b", """
                {"n": 3, "name": null, "tags": [], "marks": [null]}
                """);
        rollUp(lake.store);
        append("c", """
                {"n": 4, "name": "x", "tags": ["y", null], "marks": [1.5]}
                """);
        assertThat(rollUp(lake.store).notes()).isEmpty();

        List<Path> files = download(TestLake.FOLDER);
        assertThat(files).hasSize(1);
        assertThat(DuckDb.query("SELECT concat_ws('|', n, name, tags::VARCHAR, marks::VARCHAR) FROM "
                        + DuckDb.literal(files.get(0))))
                .map(row -> row.get(0))
                .containsExactly("0", "1", "2", "3|[]|[NULL]", "4|x|[y, NULL]|[1.5]");
    }

    @Test
    void linesThatAnAbandonedRestorePutBackAreNotRolledUpTwice() throws IOException {
        rollUp(lake.store);
        ObjectStore beside = new InterceptedStore(lake.store, (verb, location, call) -> {
            Object result = call.get();
            if (verb == InterceptedStore.Verb.COPY && location.equals(LANDED.resolve("a.jsonl"))) {
                send("a");
                send("b");
            }
            return result;
        });

        assertThat(runner(beside, "undo")
                        .restore(new Folder("ais", TestLake.FOLDER), null)
                        .needsAttention())
                .isTrue();
        assertThat(lake.contents(LANDED)).containsKey("a.jsonl");
        rollUp(lake.store);

        assertEachMessageOnce();
    }

    @Test
    void aRestoreDoesNotLeaveOutAnOriginalWhoseNameANewFileTookDuringTheSwap() throws IOException {
        Location file = LANDED.resolve("a.jsonl");
        rollUp(new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.DELETE_ALL && location.equals(file) && sent == 3) {
                lake.store.put(file, new byte[0]);
                send("a");
            }
            return call.get();
        }));

        assertThat(restore().notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("another file has taken the name a.jsonl");
        rollUp(lake.store);

        assertEachMessageOnce();
    }

    @Test
    void aFileThatKeepsGrowingIsReportedAsThat() {
        FolderReport report = rollUp(new InterceptedStore(lake.store, (verb, location, call) -> {
            send("a");
            return call.get();
        }));

        assertThat(report.notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("a.jsonl is still being written", "Raise min-age");
        assertThat(lake.names()).isEmpty();
    }

    private FolderReport rollUpPinned(String columns, Map<String, String> keys) throws IOException {
        Path file = Files.createTempDirectory(scratch, "pin").resolve("pin.parquet");
        ParquetJava.write(file, columns, keys, List.of());
        Location pin = Location.s3("landing", "pin.parquet");
        lake.store.put(pin, Files.readAllBytes(file));
        return runner(lake.store, "run").run(job(LANDED, false, pin));
    }

    /** Sends a message before one call, dies after another, and gives the number of calls. */
    private int disturbedRun(int late, int death) {
        AtomicInteger calls = new AtomicInteger();
        rollUp(new InterceptedStore(lake.store, (verb, location, call) -> {
            int number = calls.getAndIncrement();
            if (death >= 0 && number > death) {
                throw InterceptedStore.failure(StoreException.Kind.OUTCOME_UNKNOWN, location);
            }
            if (number == late) {
                send("a");
            }
            return call.get();
        }));
        return calls.get();
    }

    private FolderReport rollUp(ObjectStore through) {
        return runner(through, "run").run(job(LANDED, false, null));
    }

    private String journals() {
        return lake.store.list(TestLake.STATE.resolve("journals/"), Listing.Depth.ALL).objects().stream()
                .map(file -> new String(lake.store.bytes(file.location()), UTF_8))
                .toList()
                .toString();
    }

    private FolderReport restore() {
        return runner(lake.store, "undo").restore(new Folder("ais", TestLake.FOLDER), null);
    }

    private TestRunner runner(ObjectStore through, String owner) {
        WorkerEnvironment environment = lake.worker(through, owner);
        return new TestRunner(
                environment,
                new BatchRunner(
                        environment,
                        new ParquetMerger(Fanout.SERIAL),
                        new JsonToParquetConverter(Fanout.SERIAL),
                        BatchLimits.DEFAULT));
    }

    private Job job(Location day, boolean scheduled, Location schema) {
        return job(day, scheduled, schema, TestLake.SETTINGS);
    }

    private Job job(Location day, boolean scheduled, Location schema, TableConfig config) {
        return new Job.Rollup(
                new JobSpec(new Folder("ais", day), Location.s3("landing", "ais/"), config, scheduled, lake.now()),
                new RollupTarget(TARGET.resolve(day.key().substring("ais/".length())), TARGET, schema));
    }

    private void send(String key) {
        append(key, "{\"n\": " + sent++ + "}\n");
    }

    private void append(String key, String text) {
        Location file = LANDED.resolve(key + ".jsonl");
        lake.store.put(file, (lake.store.read(file).map(TextObject::text).orElse("") + text).getBytes(UTF_8));
    }

    private void assertEachMessageOnce() throws IOException {
        List<Path> files = download(TestLake.FOLDER);
        assertThat(files).hasSize(1);
        assertThat(DuckDb.query("SELECT n::INT FROM " + DuckDb.literal(files.get(0)) + " ORDER BY n"))
                .isEqualTo(IntStream.range(0, sent).mapToObj(List::<Object>of).toList());
        assertThat(lake.contents(LANDED)).isEmpty();
    }

    private List<Path> download(Location folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (StoredObject file : lake.store.files(folder)) {
            files.add(Files.write(Files.createTempFile(scratch, "day", ".parquet"), lake.store.bytes(file.location())));
        }
        return files;
    }
}
