package dev.siltstone.job;

import static dev.siltstone.testing.TestLake.FOLDER;
import static dev.siltstone.testing.TestLake.ROOT;
import static dev.siltstone.testing.TestLake.SETTINGS;
import static dev.siltstone.testing.TestLake.STATE;
import static dev.siltstone.testing.TestLake.name;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.batch.BatchRunner;
import dev.siltstone.batch.ConversionResult;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.batch.RowConverter;
import dev.siltstone.demo.SampleFiles;
import dev.siltstone.format.MergeResult;
import dev.siltstone.format.SourceRowSpan;
import dev.siltstone.job.repartition.LooseMonth;
import dev.siltstone.job.restore.OriginalsExtractor;
import dev.siltstone.job.rollup.RollupTarget;
import dev.siltstone.journal.WorkerEnvironment;
import dev.siltstone.plan.BatchLimits;
import dev.siltstone.report.Folder;
import dev.siltstone.report.FolderReport;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectLock;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.local.LocalStore;
import dev.siltstone.store.local.RoutingStore;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A letter stands for a file's protection: r and i are tags, g is a grant, k and m are KMS keys, H is a legal hold. */
class ProtectionTest {
    private static final Folder LOANS = new Folder("db/loans", FOLDER);
    private static final Location ELSEWHERE = Location.s3("elsewhere", "loans/");
    private static final ObjectLock HOLD = new ObjectLock(true, null);

    private TestLake lake;

    @BeforeEach
    void createLake(@TempDir Path scratch) {
        lake = new TestLake(scratch);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void onlyNeighboursWithOneProtectionShareAFileAndARestoreGivesEachItsOwn(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder letters = new StringBuilder();
        while (letters.length() < 30) {
            letters.append(String.valueOf("-rigkmH".charAt(random.nextInt(7))).repeat(random.nextInt(1, 4)));
        }
        write(FOLDER, letters.toString());
        List<String> rows = lake.rows();
        List<ObjectAccess> before = accessIn(FOLDER);

        assertThat(lake.compact().notes()).allMatch(note -> note.reason() == NoteReason.PROTECTED);

        assertThat(lake.rows()).isEqualTo(rows);
        assertThat(lettersIn(FOLDER)).isEqualTo(letters.toString().replaceAll("([^H])\\1+", "$1"));
        assertThat(fetchedByAnotherRun()).isEmpty();
        assertThat(restore().notes()).isEmpty();
        assertThat(accessIn(FOLDER)).isEqualTo(before);
        assertThat(lettersIn(FOLDER)).isEqualTo(letters.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ri", "km", "-H", "HH"})
    void filesThatAlternateCostOneBatchAndNoneIsRewritten(String pair) {
        write(FOLDER, pair.repeat(20));
        Map<String, String> before = lake.contents(FOLDER);

        lake.compact();

        assertThat(lake.contents(FOLDER)).isEqualTo(before);
        assertThat(lake.contents(STATE)).hasSize(1);
        assertThat(fetchedByAnotherRun()).isEmpty();
    }

    @Test
    void aCopyKeepsEachProtectionAndTakesLockedFilesToo() {
        write(FOLDER, "rriiriHH");
        Job job = new Job.Copy(lake.spec(SETTINGS), ELSEWHERE, ELSEWHERE, false);

        assertThat(lake.runner(lake.store, "run").run(job).notes()).isEmpty();

        assertThat(lettersIn(ELSEWHERE)).isEqualTo("ririH");
        assertThat(lake.runner(lake.store, "run").run(job).totals()).isEqualTo(Totals.NONE);
    }

    @Test
    void aRepartitionMovesEachProtectionApartAndLeavesALockedFileLoose() {
        Location table = ROOT.resolve("db/loans/");
        write(table, "rrikkHii");

        FolderReport report = lake.runner(lake.store, "run")
                .run(new Job.Repartition(
                        new JobSpec(new Folder("db/loans", table), table, SETTINGS, false, lake.now()),
                        new LooseMonth("202403", "yyyy/MM/dd/", List.of())));

        assertThat(report.notes()).extracting(Note::reason).containsExactly(NoteReason.PROTECTED);
        assertThat(lettersIn(FOLDER)).isEqualTo("riki");
        assertThat(lettersIn(table)).isEqualTo("H");
    }

    @Test
    void aRollUpWritesOneFileForEachProtectionAndLeavesALockedFile() {
        Location landed = Location.s3("landing", "2024/03/05/");
        for (int file = 0; file < 7; file++) {
            put(landed.resolve(file + ".jsonl"), ("{\"n\": " + file + "}\n").getBytes(UTF_8), "riHriri".charAt(file));
        }
        List<ObjectAccess> before = accessIn(landed);

        RowConverter oneRowForEachFile = (sources, request, scratch) -> {
            Path output = Files.write(
                    Files.createTempFile(scratch, "rows", null),
                    SampleFiles.changeFile(1, sources.size(), Instant.EPOCH));
            List<SourceRowSpan> spans = sources.stream()
                    .map(source -> new SourceRowSpan(source.name(), 1))
                    .toList();
            return new ConversionResult(
                    new MergeResult(List.of(new MergeResult.Merged(output, spans)), List.of(), Map.of()),
                    null,
                    0,
                    List.of());
        };
        WorkerEnvironment worker = lake.worker(lake.store, "run");

        FolderReport report = new TestRunner(
                        worker, new BatchRunner(worker, new LineMerger(), oneRowForEachFile, BatchLimits.DEFAULT))
                .run(new Job.Rollup(
                        new JobSpec(
                                new Folder("db/loans", landed),
                                Location.s3("landing", ""),
                                SETTINGS,
                                false,
                                lake.now()),
                        new RollupTarget(FOLDER, ROOT.resolve("db/loans/"), null)));

        assertThat(report.totals().rows()).isEqualTo(6);
        assertThat(report.notes()).extracting(Note::reason).containsExactly(NoteReason.PROTECTED);
        assertThat(accessIn(FOLDER)).containsExactly(accessOf('r'), accessOf('i'));
        assertThat(restore().notes()).isEmpty();
        assertThat(accessIn(landed)).isEqualTo(before);
    }

    @Test
    void anExtractionGivesEachFileItsOwnTagsAndMetadata() {
        write(FOLDER, "rrig");
        List<ObjectAccess> before = accessIn(FOLDER);
        lake.compact();

        ObjectStore routed = new RoutingStore(new LocalStore(), Map.of("s3", () -> lake.store));
        new OriginalsExtractor(lake.worker(routed, "undo")).extract(LOANS, null, null, ELSEWHERE);

        assertThat(accessIn(ELSEWHERE)).isEqualTo(before);
    }

    @Test
    void aRetentionProtectsAFileOnlyUntilItEnds() {
        write(FOLDER, "----");
        lake.store.lock(
                FOLDER.resolve(name(0)), new ObjectLock(false, lake.now().plus(Duration.ofDays(1))));
        lake.store.lock(
                FOLDER.resolve(name(1)), new ObjectLock(false, lake.now().minusSeconds(1)));

        assertThat(lake.compact().notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains(name(0), "retention", "2024-03-07T10:00:00Z");
        assertThat(lake.names()).hasSize(2);
    }

    @Test
    void aRestoreLeavesALockedOutputAloneAndKeepsATagThatWasAddedToIt() {
        write(FOLDER, "ii");
        lake.compact();
        Location output = FOLDER.resolve(lake.names().get(0));
        lake.store.setAccess(output, accessOf('r'));
        lake.store.lock(output, HOLD);

        assertThat(restore().notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("legal hold");
        assertThat(lake.names()).containsExactly(output.name());

        lake.store.lock(output, ObjectLock.NONE);
        assertThat(restore().notes()).isEmpty();
        assertThat(accessIn(FOLDER))
                .extracting(ObjectAccess::withoutMetadata)
                .containsExactly(accessOf('r'), accessOf('r'));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileIsMergedOnceItsHoldOrRetentionHasEnded(boolean hold) {
        write(FOLDER, "---");
        Location file = FOLDER.resolve(name(1));
        lake.store.lock(file, hold ? HOLD : new ObjectLock(false, lake.now().plus(Duration.ofHours(20))));
        lake.compact();
        assertThat(lake.names()).hasSize(3);
        if (hold) {
            lake.store.lock(file, ObjectLock.NONE);
        }
        lake.pass(Duration.ofDays(1));

        assertThat(lake.compact().notes()).isEmpty();

        assertThat(lake.names()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTagOrAHoldThatComesAfterTheBackupIsHeeded(boolean hold) {
        write(FOLDER, "iiiii");
        Location file = FOLDER.resolve(name(2));
        lake.store.lock(file, ObjectLock.NONE);
        InterceptedStore store = new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb == InterceptedStore.Verb.PUT && STATE.resolve("staging/").contains(location)) {
                if (hold) {
                    lake.store.lock(file, HOLD);
                } else {
                    lake.store.setAccess(file, accessOf('r'));
                }
            }
            return call.get();
        });

        lake.runner(store, "run").run(lake.job(SETTINGS));

        assertThat(lake.names()).hasSize(3).contains(name(2));
    }

    @Test
    void aJournalSpellsOutAnAccessOnceForAllItsInputs() {
        for (int file = 0; file < 50; file++) {
            lake.store.put(
                    FOLDER.resolve(name(file)),
                    LineMerger.file("A", List.of("row")),
                    Encryption.DEFAULT,
                    accessOf('r'));
        }

        lake.compact();

        StoredObject journal = lake.store
                .list(STATE.resolve("journals/"), Listing.Depth.ALL)
                .objects()
                .get(0);
        assertThat(new String(lake.store.bytes(journal.location()), UTF_8).split("restricted", -1))
                .as("once for the inputs, once for the output and once for its fence")
                .hasSize(4);
    }

    /** Each file's row is its letter, and each has metadata of its own. */
    private void write(Location folder, String letters) {
        for (int file = 0; file < letters.length(); file++) {
            put(
                    folder.resolve(name(file)),
                    LineMerger.file("A", List.of(letters.charAt(file) + " " + file)),
                    letters.charAt(file));
        }
    }

    private void put(Location file, byte[] bytes, char letter) {
        ObjectAccess access = accessOf(letter);
        lake.store.put(
                file,
                bytes,
                keyOf(letter),
                new ObjectAccess(access.tags(), access.grants(), Map.of("x-amz-meta-name", file.name())));
        if (letter == 'H') {
            lake.store.lock(file, HOLD);
        }
    }

    private static ObjectAccess accessOf(char letter) {
        return switch (letter) {
            case 'r' -> new ObjectAccess(Map.of("class", "restricted"), List.of());
            case 'i' -> new ObjectAccess(Map.of("class", "internal"), List.of());
            case 'g' -> new ObjectAccess(Map.of(), List.of("READ id=\"risk\""));
            default -> ObjectAccess.DEFAULT;
        };
    }

    private static Encryption keyOf(char letter) {
        return letter == 'k' || letter == 'm' ? new Encryption("aws:kms", "key-" + letter, false) : Encryption.DEFAULT;
    }

    /** Each file's letter, after checking that all its rows are of that letter and protected as it says. */
    private String lettersIn(Location folder) {
        return lake.store.files(folder).stream()
                .map(StoredObject::location)
                .map(file -> {
                    List<String> rows = LineMerger.rows(lake.store.bytes(file));
                    char letter = rows.get(0).charAt(0);
                    assertThat(rows).allMatch(row -> row.charAt(0) == letter);
                    assertThat(lake.store.access(file).map(ObjectAccess::withoutMetadata))
                            .contains(accessOf(letter));
                    assertThat(lake.store.open(file, null).orElseThrow().encryption())
                            .isEqualTo(keyOf(letter));
                    return String.valueOf(letter);
                })
                .collect(Collectors.joining());
    }

    private List<ObjectAccess> accessIn(Location folder) {
        return lake.store.files(folder).stream()
                .map(file -> lake.store.access(file.location()).orElseThrow())
                .toList();
    }

    private List<Location> fetchedByAnotherRun() {
        List<Location> fetched = new ArrayList<>();
        InterceptedStore store = new InterceptedStore(lake.store, (verb, location, call) -> {
            if (verb != InterceptedStore.Verb.LIST && FOLDER.contains(location)) {
                fetched.add(location);
            }
            return call.get();
        });
        lake.runner(store, "again").run(lake.job(SETTINGS));
        return fetched;
    }

    private FolderReport restore() {
        return new TestRunner(lake.worker(lake.store, "undo"), new LineMerger()).restore(LOANS, null);
    }
}
