package dev.siltstone.cli;

import static dev.siltstone.cli.ContractLake.LANDING;
import static dev.siltstone.cli.ContractLake.LOANS;
import static dev.siltstone.cli.ContractLake.OUTPUT;
import static dev.siltstone.cli.ContractLake.ROOT;
import static dev.siltstone.cli.ContractLake.STATE;
import static dev.siltstone.cli.ContractLake.reasons;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.siltstone.demo.SampleFiles;
import dev.siltstone.guard.BookmarkedJobs;
import dev.siltstone.guard.BucketRuleFilter;
import dev.siltstone.guard.BucketRules;
import dev.siltstone.guard.LifecycleRule;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import dev.siltstone.testing.InterceptedStore.Verb;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every rule against every kind of job. No switch here has a default, so a new kind compiles only once it says how it
 * meets each rule that has exceptions.
 */
final class JobRulesContractTest {
    enum Kind {
        COMPACT,
        COPY,
        REPARTITION,
        ROLLUP,
        RESTORE
    }

    private static final int PAGE_FILES = 1000;
    private static final String DAY = "2024/03/04/";
    private static final String OTHER_DAY = "2024/03/05/";
    private static final int BATCH_FILES = 20_000;
    private static final Location JOURNALS = STATE.resolve("journals/");
    private static final Location BACKUPS = STATE.resolve("backups/");
    private static final Location UNFINISHED = STATE.resolve("unfinished/");

    @TempDir
    Path folder;

    private ContractLake lake;
    private Location rollupTarget = LOANS;
    private int sets;

    @BeforeEach
    void createLake() {
        lake = new ContractLake(folder);
    }

    @ParameterizedTest
    @EnumSource
    void anExcludedTableIsLeftAlone(Kind kind) {
        prepare(kind, DAY);
        configure(kind, "exclude: loans");

        lake.run(command(kind));

        assertThat(lake.writes).filteredOn(file -> !STATE.contains(file)).isEmpty();
        configure(kind);
        lake.succeed(command(kind));
        assertDone(kind, DAY);
    }

    @ParameterizedTest
    @EnumSource
    void anExcludedDateFolderIsNeitherSourceNorDestination(Kind kind) {
        List<Location> inputs = prepare(kind, DAY);
        prepare(kind, OTHER_DAY);
        configure(kind, "exclude: loans/2024/03/04");

        lake.succeed(command(kind));

        assertLeftAlone(kind, DAY, inputs);
        assertDone(kind, OTHER_DAY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"feed", "feed/2024/03/04"})
    void aRollupIsAlsoExcludedByItsLandingsName(String glob) {
        List<Location> inputs = prepare(Kind.ROLLUP, DAY);
        configure(Kind.ROLLUP, "exclude: " + glob);

        lake.run(command(Kind.ROLLUP));

        assertLeftAlone(Kind.ROLLUP, DAY, inputs);
    }

    @ParameterizedTest
    @EnumSource
    void anExcludedUndatedSubfolderIsLeftAlone(Kind kind) {
        boolean takesUndatedFolders = switch (kind) {
            case COPY -> true;
            // These go by dates, so they leave the subfolder even when it is not excluded.
            case COMPACT, REPARTITION, ROLLUP, RESTORE -> false;
        };
        lake.putChanges(LOANS.resolve("private/"), DAY, 0);
        prepare(kind, DAY);
        configure(kind, "exclude: loans/private");

        lake.succeed(command(kind));

        assertDone(kind, DAY);
        assertThat(lake.writes)
                .filteredOn(file -> file.text().contains("/private/"))
                .isEmpty();
        configure(kind);
        lake.succeed(command(kind));
        assertThat(lake.writes.stream().anyMatch(file -> file.text().contains("/private/")))
                .isEqualTo(takesUndatedFolders);
    }

    @ParameterizedTest
    @EnumSource
    void filesYoungerThanMinAgeWait(Kind kind) {
        boolean waits = switch (kind) {
            case COMPACT, COPY, REPARTITION, ROLLUP -> true;
            // Its inputs are merged files, which no writer is still working on.
            case RESTORE -> false;
        };
        List<Location> inputs = prepare(kind, DAY);
        configure(kind, "min-age: 3h");

        Shell.Outcome early = lake.succeed(command(kind));

        if (waits) {
            assertThat(reasons(early)).contains("TOO_YOUNG");
            assertLeftAlone(kind, DAY, inputs);
            lake.now = lake.now.plus(Duration.ofHours(2));
            lake.succeed(command(kind));
        }
        assertDone(kind, DAY);
    }

    @ParameterizedTest
    @EnumSource
    void aRunWithNoDatesSkipsARestoredFolder(Kind kind) {
        Runnable check = switch (kind) {
            case COMPACT, ROLLUP ->
                () -> {
                    List<Location> restored = doAndRestore(kind);
                    assertThat(reasons(lake.succeed(command(kind)))).contains("RESTORED");
                    assertLeftAlone(kind, DAY, restored);
                    lake.succeed(command(kind) + " --date 2024-03-04");
                };
            // It only reads the restored folder, and the copy must be complete.
            case COPY ->
                () -> {
                    doAndRestore(Kind.COMPACT);
                    lake.succeed(command(kind));
                    assertThat(lake.writes).noneMatch(ROOT::contains);
                };
            // It takes no dates and has no schedule, so a person has asked for it again.
            case REPARTITION ->
                () -> {
                    doAndRestore(kind);
                    lake.succeed(command(kind));
                };
            // Nothing is left to undo.
            case RESTORE ->
                () -> {
                    doAndRestore(Kind.COMPACT);
                    lake.succeed(command(kind));
                    assertThat(lake.writes).noneMatch(ROOT::contains);
                };
        };

        check.run();

        assertDone(kind, DAY);
    }

    /** A job that lists the whole folder for each batch takes quadratic time. The search for folders may list it once. */
    @ParameterizedTest
    @EnumSource
    void aBatchListsLittleMoreThanItsOwnFiles(Kind kind) {
        int files = 5 * BATCH_FILES;
        // A plan is made before the lock and again under it. A copy's covers two batches and the page after them.
        int allowed = files + 4 * BATCH_FILES + (kind == Kind.COPY ? 3 * PAGE_FILES : 0);
        byte[] bytes = lake.s3.bytes(prepare(kind, DAY).get(0));
        Location source = source(kind, DAY);
        for (int number = 1000; number < 1000 + files; number++) {
            String name = ContractLake.changeFileName(DAY, number);
            lake.put(source.resolve(kind == Kind.ROLLUP ? name.replace(".parquet", ".jsonl") : name), bytes);
        }
        lake.age();
        AtomicInteger listed = new AtomicInteger();
        AtomicBoolean claimed = new AtomicBoolean();
        AtomicBoolean readsData = new AtomicBoolean();

        lake.run(command(kind), new InterceptedStore(lake.s3, (verb, location, call) -> {
            if (verb == Verb.PUT && UNFINISHED.contains(location)) {
                claimed.set(true);
            } else if (verb == Verb.OPEN && claimed.get() && location.name().matches(".*\\.(parquet|jsonl|zst)")) {
                readsData.set(true);
            }
            if (readsData.get() || listed.get() > allowed) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            Object result = call.get();
            if (result instanceof Listing page) {
                listed.addAndGet(page.objects().size());
            }
            return result;
        }));

        assertThat(listed.get())
                .as("names listed before the first batch reads a file")
                .isLessThanOrEqualTo(allowed);
        assertThat(readsData).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aBatchReadsNoMoreJournalsInAFolderThatHasMany(Kind kind) {
        int amongFew = journalsReadForEachBatch(kind, DAY, 3);
        int amongMany = journalsReadForEachBatch(kind, OTHER_DAY, 9);

        int forEachEarlierRun = switch (kind) {
            case COMPACT, COPY, REPARTITION, RESTORE -> 0;
            // Any earlier batch of the day may have left a file that grew during its swap, whose lines must not be
            // doubled. So each journal is read once, and a run writes two: the roll-up's and the merge's.
            case ROLLUP -> 2;
        };

        assertThat(amongMany)
                .as("journals read for each batch")
                .isLessThanOrEqualTo(amongFew + 2 + (9 - 3) * forEachEarlierRun);
    }

    @ParameterizedTest
    @EnumSource
    void aBookmarkOnTheWrittenTableRefusesTheJob(Kind kind) {
        prepare(kind, DAY);
        lake.guardWith(BucketRules.NONE, ContractLake.bookmarkOn(destination(kind, DAY)));
        if (kind == Kind.ROLLUP) {
            // New rows are what a bookmark is for.
            lake.succeed(command(kind));
            prepare(kind, DAY);
        }
        List<Location> before = lake.below(destination(kind, DAY));

        Shell.Outcome refused = lake.run(command(kind));

        assertThat(reasons(refused)).contains("REFUSED");
        assertThat(lake.below(destination(kind, DAY))).isEqualTo(before);
        lake.age();
        lake.succeed(command(kind) + " --accept bookmarks");
        assertDone(kind, DAY);
    }

    @ParameterizedTest
    @EnumSource
    void anExpiryInTheStateBucketRefusesTheJobBeforeAnyWrite(Kind kind) {
        prepare(kind, DAY);
        LifecycleRule rule =
                new LifecycleRule("purge", new BucketRuleFilter("", Map.of()), null, false, 30, null, null);
        lake.guardWith(new BucketRules(List.of(), List.of(), List.of(rule), false, Map.of()), BookmarkedJobs.NONE);

        assertThat(reasons(lake.run(command(kind)))).contains("REFUSED");
        assertThat(lake.writes).isEmpty();
        lake.succeed(command(kind) + " --accept state-lifecycle");
        assertDone(kind, DAY);
    }

    @ParameterizedTest
    @EnumSource
    void aNotificationOfTheWrittenFilesRefusesTheJob(Kind kind) {
        boolean writesNewRows = switch (kind) {
            case COMPACT, COPY, REPARTITION, RESTORE -> false;
            // New rows are what a notification is for. Only merging earlier outputs delivers rows twice.
            case ROLLUP -> true;
        };
        prepare(kind, DAY);
        lake.notifyOf(destination(kind, DAY));

        if (writesNewRows) {
            lake.succeed(command(kind));
            assertDone(kind, DAY);
            List<Location> delivered = lake.below(destination(kind, DAY));
            prepare(kind, DAY);
            Shell.Outcome late = lake.run(command(kind));
            assertThat(lake.below(destination(kind, DAY))).containsAll(delivered);
            assertThat(reasons(late)).contains("REFUSED");
        } else {
            assertThat(reasons(lake.run(command(kind)))).contains("REFUSED");
            assertThat(lake.writes).isEmpty();
        }

        lake.age();
        lake.succeed(command(kind) + " --accept notifications");
        assertDone(kind, DAY);
    }

    @Test
    void aNotificationRefusesTheMergeOfHoursBeforeAnyIsWritten() {
        prepare(Kind.ROLLUP, DAY + "00/");
        prepare(Kind.ROLLUP, DAY + "01/");
        lake.notifyOf(destination(Kind.ROLLUP, DAY));

        assertThat(reasons(lake.run(command(Kind.ROLLUP) + " --merge-hours"))).contains("REFUSED");
        assertThat(lake.writes).isEmpty();

        lake.succeed(command(Kind.ROLLUP) + " --merge-hours --accept notifications");
        assertThat(lake.below(destination(Kind.ROLLUP, DAY))).hasSize(1);
    }

    static Stream<Arguments> kindsWithAndWithoutOutput() {
        return Stream.of(Kind.values()).flatMap(kind -> Stream.of(Arguments.of(kind, false), Arguments.of(kind, true)));
    }

    @ParameterizedTest(name = "{0}, output set: {1}")
    @MethodSource("kindsWithAndWithoutOutput")
    void vacuumDeletesOrphanedArchivesAndExpiredBackups(Kind kind, boolean outputSet) {
        boolean keepsBackup = switch (kind) {
            case COMPACT, REPARTITION, ROLLUP, RESTORE -> true;
            // The originals stay in the source.
            case COPY -> false;
        };
        placeRollupTarget(outputSet);
        prepare(kind, DAY);
        Location abandoned = runOneBatch(kind, new InterceptedStore(lake.s3, (verb, location, call) -> {
            if (verb == Verb.PUT && BACKUPS.contains(location)) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        }));
        Location backup = archiveOf(runOneBatch(kind, lake.s3));
        assertDone(kind, DAY);
        // As if the abandoned batch's upload had landed after all.
        lake.put(archiveOf(abandoned), new byte[1]);
        assertThat(lake.below(BACKUPS).contains(backup)).isEqualTo(keepsBackup);
        lake.now = lake.now.plus(Duration.ofDays(8));

        lake.succeed("vacuum " + rootForLaterCommands(kind, outputSet));

        assertThat(lake.below(BACKUPS)).isEmpty();
    }

    @ParameterizedTest(name = "{0}, output set: {1}")
    @MethodSource("kindsWithAndWithoutOutput")
    void historyListsTheBatch(Kind kind, boolean outputSet) {
        placeRollupTarget(outputSet);
        prepare(kind, DAY);
        Location journal = runOneBatch(kind, lake.s3);

        Shell.Outcome history = lake.succeed("history " + rootForLaterCommands(kind, outputSet));

        assertThat(history.json().path("batches").values())
                .map(batch -> batch.path("journal").asString())
                .contains(journal.text());
    }

    @ParameterizedTest
    @EnumSource
    void aStrayFileAmongTheUnfinishedBatchesIsIgnored(Kind kind) {
        prepare(kind, DAY);
        lake.put(UNFINISHED.resolve(".DS_Store"), "Bud1".getBytes(UTF_8));

        lake.succeed(command(kind));

        assertDone(kind, DAY);
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedMarkerIsReportedAndStopsNothingElse(Kind kind) {
        prepare(kind, DAY);
        Location marker = lake.put(UNFINISHED.resolve("2024030100000000012345678"), "{\"format\":".getBytes(UTF_8));

        Shell.Outcome outcome = lake.run(command(kind));

        assertDone(kind, DAY);
        assertThat(outcome.out()).contains(marker.text());
    }

    @Test
    void oneSlowFolderDoesNotIdleTheOtherThreads() {
        assumeTrue(
                Runtime.getRuntime().availableProcessors() > 1
                        && Runtime.getRuntime().maxMemory() >= 1L << 30,
                "the command line works on one folder at a time here");
        List<String> days = List.of("2024/03/01/", "2024/03/02/", "2024/03/03/", DAY, OTHER_DAY);
        days.forEach(day -> prepare(Kind.COMPACT, day));
        lake.configure("concurrency: 2");
        CompletableFuture<Boolean> lastFolderReached = new CompletableFuture<>();

        lake.run("compact", new InterceptedStore(lake.s3, (verb, location, call) -> {
            if (verb == Verb.COPY && LOANS.resolve(OTHER_DAY).contains(location)) {
                lastFolderReached.complete(true);
            } else if (verb == Verb.COPY && LOANS.resolve(days.get(0)).contains(location)) {
                // Only a failing run waits this long.
                lastFolderReached.completeOnTimeout(false, 10, TimeUnit.SECONDS).join();
            }
            return call.get();
        }));

        assertThat(lastFolderReached)
                .as("the last folder is reached while the first waits")
                .isCompletedWithValue(true);
        days.forEach(day -> assertDone(Kind.COMPACT, day));
    }

    @Test
    void repartitionCountsDateFolders() {
        Stream.of("2024/03/03/", DAY, OTHER_DAY).forEach(day -> prepare(Kind.REPARTITION, day));

        assertThat(lake.succeed(command(Kind.REPARTITION))
                        .json()
                        .at("/total/folders")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void anOverwrittenInputSurvivesAStoreThatIgnoresETagsInBulkDeletes() {
        List<Location> inputs = prepare(Kind.COMPACT, DAY);
        Location overwritten = inputs.get(1);
        byte[] newRows = SampleFiles.changeFile(99, 5, Instant.EPOCH);
        AtomicBoolean pending = new AtomicBoolean(true);
        ObjectStore racing = new InterceptedStore(ignoringETagsInBulkDeletes(), (verb, location, call) -> {
            if ((verb == Verb.DELETE || verb == Verb.DELETE_ALL) && inputs.contains(location)) {
                synchronized (pending) {
                    if (pending.getAndSet(false)) {
                        lake.put(overwritten, newRows);
                    }
                }
            }
            return call.get();
        });

        Shell.Outcome outcome = lake.run("compact", racing);

        assertThat(lake.below(LOANS)).filteredOn(inputs::contains).containsExactly(overwritten);
        assertThat(lake.s3.bytes(overwritten)).isEqualTo(newRows);
        assertThat(lake.below(LOANS)).filteredOn(JobRulesContractTest::isMerged).hasSize(1);
        assertThat(reasons(outcome)).contains("OVERWRITTEN");
    }

    private ObjectStore ignoringETagsInBulkDeletes() {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("deleteAll")) {
                ((List<?>) arguments[0]).forEach(version -> lake.s3.remove(((ObjectVersion) version).location()));
                return List.of();
            }
            return method.invoke(lake.s3, arguments);
        };
        return (ObjectStore)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, handler);
    }

    /** The command with no dates. */
    private String command(Kind kind) {
        return switch (kind) {
            case COMPACT -> "compact";
            case COPY -> "compact --output " + OUTPUT;
            case REPARTITION -> "repartition --accept unpartitioned";
            case ROLLUP -> "rollup " + LANDING + " " + rollupTarget;
            case RESTORE -> "restore";
        };
    }

    private Location source(Kind kind, String day) {
        return switch (kind) {
            case COMPACT, COPY, RESTORE -> LOANS.resolve(day);
            case REPARTITION -> LOANS;
            case ROLLUP -> LANDING.resolve(day);
        };
    }

    private Location destination(Kind kind, String day) {
        return switch (kind) {
            case COMPACT, REPARTITION, RESTORE -> LOANS.resolve(day);
            case COPY -> OUTPUT.resolve("loans/" + day);
            case ROLLUP -> rollupTarget.resolve(day);
        };
    }

    /** Gives the job a batch of work on that day, and returns its inputs. It resets the settings and the writes. */
    private List<Location> prepare(Kind kind, String day) {
        configure(kind);
        List<Location> inputs = switch (kind) {
            case COMPACT, COPY, REPARTITION -> lake.putChanges(source(kind, day), day, ++sets);
            case ROLLUP -> lake.putLines(day, ++sets);
            case RESTORE -> {
                prepare(Kind.COMPACT, day);
                lake.succeed("compact --date " + day.substring(0, day.length() - 1));
                yield lake.below(source(kind, day));
            }
        };
        lake.age();
        lake.writes.clear();
        return inputs;
    }

    private void configure(Kind kind, String... lines) {
        lake.configure(kind == Kind.ROLLUP ? ContractLake.landingInto(rollupTarget) : "", String.join("\n", lines));
    }

    private void assertDone(Kind kind, String day) {
        List<Location> files = lake.below(destination(kind, day));
        boolean merges = switch (kind) {
            case COMPACT, COPY, REPARTITION, ROLLUP -> true;
            case RESTORE -> false;
        };
        assertThat(files)
                .as("the files of %s", destination(kind, day))
                .isNotEmpty()
                .allMatch(file -> isMerged(file) == merges, merges ? "merged" : "original");
    }

    private void assertLeftAlone(Kind kind, String day, List<Location> inputs) {
        assertThat(lake.writes).filteredOn(destination(kind, day)::contains).isEmpty();
        assertThat(lake.below(source(kind, day))).containsAll(inputs);
    }

    private static boolean isMerged(Location file) {
        return file.name().contains("_merged");
    }

    private List<Location> doAndRestore(Kind kind) {
        List<Location> originals = prepare(kind, DAY);
        lake.succeed(command(kind));
        lake.succeed("restore");
        lake.age();
        assertThat(lake.below(source(kind, DAY))).isEqualTo(originals);
        lake.writes.clear();
        return originals;
    }

    /** Gives the folder so many batches, and counts in the run that does the last one. */
    private int journalsReadForEachBatch(Kind kind, String day, int batches) {
        int batchesInLastRun = switch (kind) {
            case COMPACT, COPY, REPARTITION, ROLLUP -> 1;
            // One run undoes them all.
            case RESTORE -> batches;
        };
        for (int batch = 0; batch < batches; batch++) {
            prepare(kind, day);
            if (batch < batches - batchesInLastRun) {
                lake.succeed(command(kind));
            }
        }
        AtomicInteger reads = new AtomicInteger();
        lake.run(command(kind), new InterceptedStore(lake.s3, (verb, location, call) -> {
            if (verb == Verb.OPEN
                    && JOURNALS.contains(location)
                    && location.text().contains(day)) {
                reads.incrementAndGet();
            }
            return call.get();
        }));
        assertDone(kind, day);
        return reads.get() / batchesInLastRun;
    }

    /** Returns the batch's journal. */
    private Location runOneBatch(Kind kind, ObjectStore store) {
        List<Location> earlier = lake.below(JOURNALS);
        lake.run(command(kind), store);
        List<Location> added = new ArrayList<>(lake.below(JOURNALS));
        added.removeAll(earlier);
        assertThat(added).hasSize(1);
        return added.get(0);
    }

    private static Location archiveOf(Location journal) {
        return BACKUPS.resolve(JOURNALS.relativize(journal).replace(".json", ".tar.zst"));
    }

    /** Settings with an output allow no target under the root. */
    private void placeRollupTarget(boolean outputSet) {
        if (outputSet) {
            rollupTarget = Location.s3("lake", "events/");
            lake.putChanges(LOANS.resolve("2024/01/01/"), "2024/01/01/", 0);
        }
    }

    /** Adds the output to the settings file if asked. If only a flag named it, a person must give it as the root. */
    private Location rootForLaterCommands(Kind kind, boolean outputSet) {
        configure(kind, outputSet ? "output: " + OUTPUT : "");
        return kind == Kind.COPY && !outputSet ? OUTPUT : ROOT;
    }
}
