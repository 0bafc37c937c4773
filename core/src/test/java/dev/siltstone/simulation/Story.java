package dev.siltstone.simulation;

import dev.siltstone.batch.JobProgress;
import dev.siltstone.config.FileSelection;
import dev.siltstone.job.Job;
import dev.siltstone.journal.BatchPhase;
import dev.siltstone.journal.Journal;
import dev.siltstone.journal.JournalReader;
import dev.siltstone.journal.OutputFile;
import dev.siltstone.journal.RedirectStep;
import dev.siltstone.lake.FileNames;
import dev.siltstone.report.Totals;
import dev.siltstone.store.Location;
import dev.siltstone.testing.InterceptedStore.Verb;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** Schedules written by hand, for coincidences that chance seldom finds. The same checkers judge them. */
enum Story {
    NEWER_FILES_ARE_MOVED_PAST_AN_OUTPUT_WHOSE_TIER_THEN_FILLS(Mode.REPARTITION) {
        @Override
        Setup setup() {
            return Setup.of("AA").withUndated(100);
        }

        @Override
        void tell(World world, Dms dms) {
            for (int day = 0; day <= 10; day++) {
                (day == 1 ? ownJob(world, "repartition") : compaction(world, World.STATE)).finish();
                dms.append(World.TABLE, 'A');
                dms.append(World.TABLE, 'A');
            }
        }
    },
    A_RIVAL_STARTS_IN_MID_SWAP {
        @Override
        void tell(World world, Dms dms) {
            Puppet first = compaction(world, World.STATE).until(Moment.beforeTheFence());
            Puppet rival = compaction(world, World.RIVAL_STATE).until(BatchPhase.DELETING);
            first.finish();
            rival.finish();
        }
    },
    A_RIVAL_MERGES_THE_SAME_FILES_AFTER_THE_LOCK_WAS_DELETED {
        @Override
        void tell(World world, Dms dms) {
            Puppet first = compaction(world, World.STATE).until(Moment.beforeTheFence());
            world.store.remove(World.FOLDER.resolve(FileNames.LOCK));
            Puppet rival = compaction(world, World.RIVAL_STATE).until(BatchPhase.DELETING);
            first.finish();
            rival.finish();
        }
    },
    A_STALE_RESTORE_COPIES_AFTER_ITS_BATCH_WAS_ABANDONED {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            Puppet stale = restore(world).until(Moment.before(Verb.COPY, World.FOLDER));
            world.store.remove(World.FOLDER.resolve(FileNames.LOCK));
            recovery(world).until(BatchPhase.ABANDONED).crash();
            stale.until(Moment.after(Verb.COPY, World.FOLDER)).crash();
        }
    },
    A_COPY_LANDS_AFTER_ITS_BATCH_WAS_ABANDONED_AND_ITS_WORKER_DIED {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).until(BatchPhase.PUBLISHING).crash();
            OutputFile output = world.journals
                    .values()
                    .iterator()
                    .next()
                    .contents()
                    .outputs()
                    .get(0);
            byte[] inFlight = world.store.bytes(
                    World.STATE.resolve("staging/" + output.staged().name()));
            dms.truncate();
            recovery(world).finish();
            world.clock.pass(Duration.ofMinutes(9));
            recovery(world).finish();
            world.store.put(World.FOLDER.resolve(output.name()), inFlight);
            world.inspect(true);
        }
    },
    A_STALE_PUBLISHER_COPIES_AFTER_THE_SWAP_AND_A_TRUNCATE {
        @Override
        void tell(World world, Dms dms) {
            Puppet stale = compaction(world, World.STATE).until(Moment.before(Verb.COPY, World.FOLDER));
            recovery(world).until(BatchPhase.DONE).crash();
            dms.truncate();
            stale.until(Moment.after(Verb.COPY, World.FOLDER)).crash();
        }
    },

    A_LISTING_PASSES_A_NAME_BEFORE_A_RESTORE_PUTS_IT_BACK {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            dms.insert(World.FOLDER, 150);
            Puppet restore = restore(world).until(Moment.before(Verb.COPY, World.FOLDER));
            world.queries.pauseAfterOneKey(restore::finish);
        }
    },

    A_STALE_MERGE_STAGES_A_FILE_FOR_A_STALE_PUBLISHER {
        @Override
        void tell(World world, Dms dms) {
            Puppet publisher = compaction(world, World.STATE).until(BatchPhase.BACKED_UP);
            Location journal =
                    new JournalReader(world.store, World.STATE).of(World.FOLDER).get(0);
            JobProgress merge = new JobProgress(
                    JobProgress.Step.MERGE, journal, false, null, null, Totals.NONE, List.of(), 0, null, false, 0);
            Puppet twin = new Puppet(
                            new Actor(world, "twin", World.STATE),
                            environment -> Jobs.once(environment, runner -> runner.step(job(world), merge)))
                    .until(Moment.before(Verb.PUT, World.STATE));
            publisher.until(Moment.before(Verb.COPY, World.FOLDER));
            recovery(world).finish();
            dms.truncate();
            twin.until(Moment.after(Verb.PUT, World.STATE)).crash();
            publisher.finish();
        }
    },
    A_RIVAL_FINDS_AN_OUTPUT_THAT_ARRIVED_AFTER_A_TRUNCATE {
        @Override
        void tell(World world, Dms dms) {
            Puppet stale = compaction(world, World.STATE).until(Moment.before(Verb.COPY, World.FOLDER));
            dms.truncate();
            stale.until(Moment.after(Verb.COPY, World.FOLDER)).crash();
            dms.append('A');
            compaction(world, World.RIVAL_STATE).finish();
        }
    },
    SOMEONE_DELETES_THE_OUTPUT_WHILE_THE_INPUTS_REMAIN {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).until(BatchPhase.DELETING).crash();
            world.store.remove(world.files.lastKey());
            world.inspect(false);
            recovery(world).finish();
            dms.truncate();
        }
    },
    A_DELETER_WAKES_AFTER_A_RESTORE {
        @Override
        void tell(World world, Dms dms) {
            Puppet sleeper = compaction(world, World.STATE).until(BatchPhase.DELETING);
            recovery(world).finish();
            world.clock.pass(Duration.ofHours(1));
            restore(world).finish();
            sleeper.finish();
        }
    },
    A_RESTORE_STARTS_WHILE_A_DELETE_IS_ON_ITS_WAY {
        @Override
        void tell(World world, Dms dms) {
            Puppet slow = compaction(world, World.STATE)
                    .until(BatchPhase.DELETING)
                    .until(Moment.before(Verb.DELETE_ALL, World.FOLDER));
            recovery(world).finish();
            restore(world).finish();
            slow.finish();
        }
    },
    DMS_TAKES_A_NAME_THAT_A_RESTORE_IS_ABOUT_TO_USE {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            Puppet restore = restore(world).until(Moment.before(Verb.COPY, World.FOLDER));
            dms.cause(Fault.OVERWRITE);
            restore.finish();
        }
    },
    DMS_OVERWRITES_A_FILE_THAT_A_DEAD_RESTORE_PUT_BACK {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            restore(world).until(BatchPhase.DELETING).crash();
            dms.cause(Fault.OVERWRITE);
        }
    },
    A_WORKFLOW_FINDS_FILES_THAT_WERE_RESTORED_AFTER_A_TRUNCATE {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            // The truncate takes the fences and the lock, so nothing in the folder points to the journal.
            Puppet stale = restore(world).until(Moment.before(Verb.COPY, World.FOLDER));
            dms.truncate();
            stale.until(Moment.before(Verb.DELETE_ALL, World.STATE)).crash();
            // This run looked for unfinished batches before the restore began.
            new Puppet(new Actor(world, "workflow", World.STATE), environment -> Jobs.inSteps(environment, job(world)))
                    .finish();
        }
    },
    TWO_STATES_HOLD_TWO_VERSIONS_OF_A_NAME_AND_THE_OLDER_IS_RESTORED_FIRST {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            // The older version has no rows, so putting it back changes no order.
            dms.overwrite(world.ledger.current().iterator().next());
            dms.insert(World.FOLDER, 50);
            Puppet rival = compaction(world, World.RIVAL_STATE);
            rival.until(BatchPhase.DONE).crash();
            restore(world).finish();
            new Puppet(
                            new Actor(world, "rival-restore", World.RIVAL_STATE),
                            environment -> Jobs.restore(world, environment))
                    .finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "0AA", 3, 2, Long.MAX_VALUE, true);
        }
    },
    A_RIVAL_MERGES_OLDER_ROWS_TO_A_NAME_AMONG_THE_ORIGINALS_OF_A_RESTORE {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            dms.insert(World.FOLDER, 204);
            compaction(world, World.RIVAL_STATE).until(BatchPhase.DONE).crash();
            restore(world).finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "AAA", 3, 2, 3, true);
        }
    },
    THE_DATE_FOLDER_IS_COMPACTED_AFTER_HALF_A_REPARTITION(Mode.REPARTITION) {
        @Override
        void tell(World world, Dms dms) {
            ownJob(world, "repartition").until(BatchPhase.DONE).crash();
            compaction(world, World.STATE).finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "AAAA", 3, 2, Long.MAX_VALUE, true);
        }
    },
    A_STALE_WORKER_LOCKS_THE_TABLE_AFTER_THE_LAST_LOOSE_FILE_HAS_MOVED(Mode.REPARTITION) {
        @Override
        void tell(World world, Dms dms) {
            Puppet stale = ownJob(world, "stale").until(Moment.before(Verb.PUT, World.TABLE));
            world.clock.pass(Duration.ofHours(1));
            ownJob(world, "repartition").finish();
            stale.until(Moment.after(Verb.PUT, World.TABLE)).crash();
        }
    },
    A_LANDING_FILE_GROWS_WHILE_ITS_OUTPUT_IS_PUBLISHED(Mode.ROLLUP) {
        @Override
        void tell(World world, Dms dms) {
            Puppet rollup = ownJob(world, "rollup").until(BatchPhase.PUBLISHING);
            dms.land(100, 'A');
            rollup.finish();
        }
    },
    A_LANDING_FILE_GROWS_AFTER_THE_LAST_CHECK(Mode.ROLLUP) {
        @Override
        void tell(World world, Dms dms) {
            Puppet rollup = ownJob(world, "rollup").until(BatchPhase.DELETING);
            dms.land(100, 'A');
            rollup.finish();
        }
    },

    A_SORTED_RUN_IS_CUT_INTO_SEVERAL_FILES {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "AAAA", 3, 100, 3, true).with(Keys.HILBERT, FileSelection.USUAL);
        }
    },
    A_RUN_WITHOUT_KEYS_MEETS_A_CLUSTERED_FILE {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, setup().with(Keys.SORTED, FileSelection.USUAL)).finish();
            dms.append('A');
            compaction(world, World.STATE).finish();
        }
    },
    THE_DAILY_RUN_NEEDS_MANY_BATCHES_AFTER_AN_AUTO_COMPACTION {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, setup().with(Keys.NONE, FileSelection.OPEN_DAY)).finish();
            "AAAA".chars().forEach(letter -> dms.append('A'));
            compaction(world, World.STATE).finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "AA", 3, 2, Long.MAX_VALUE, true).withAutoCompaction();
        }
    },
    A_COPY_HAS_OTHER_KEYS_THAN_ITS_SOURCE_AND_THE_SETTINGS(Mode.COPY) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            Command copy = Command.of(world).with(setup().with(Keys.HILBERT, FileSelection.FULL));
            new Puppet(new Actor(world, Jobs.COPY, World.STATE), environment -> Jobs.run(environment, copy)).finish();
        }

        @Override
        Setup setup() {
            return Setup.of("AA").with(Keys.SORTED, FileSelection.FULL);
        }
    },
    THE_SOURCE_OF_A_COPY_IS_RESTORED_TO_MORE_FILES_THAN_ONE_RANGE_HOLDS(Mode.COPY) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            ownJob(world, Jobs.COPY).finish();
            restore(world).finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "AA", 3, 2, Long.MAX_VALUE, true);
        }
    },

    THE_SOURCE_IS_COMPACTED_WHILE_A_COPY_IS_IN_ITS_SECOND_RANGE(Mode.COPY) {
        @Override
        void tell(World world, Dms dms) {
            Puppet copy = ownJob(world, Jobs.COPY)
                    .until(BatchPhase.DONE)
                    .until(BatchPhase.DONE)
                    .until(BatchPhase.BACKED_UP);
            compaction(world, World.STATE).finish();
            copy.finish();
        }

        @Override
        Setup setup() {
            return new Setup(Format.LINES, "AAA", 3, 2, Long.MAX_VALUE, true);
        }
    },

    A_RESTORE_FOLLOWS_A_TRUNCATE {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
            dms.truncate();
            restore(world).finish();
        }
    },
    A_SWAP_ENDS_A_WEEK_AFTER_ITS_BACKUP {
        @Override
        void tell(World world, Dms dms) {
            Puppet slow = compaction(world, World.STATE).until(BatchPhase.MERGED);
            world.clock.pass(Duration.ofDays(8));
            slow.finish();
            new Puppet(new Actor(world, Jobs.VACUUM, World.STATE), Jobs::vacuum).finish();
        }
    },
    QUERIES_RUN_THROUGHOUT_A_REDIRECT(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).finish();
        }
    },
    QUERIES_RUN_THROUGHOUT_A_DIRECT_SWAP(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            new Puppet(
                            new Actor(world, "direct", World.STATE),
                            environment -> Jobs.run(environment, new Command(world, Mode.COMPACT)))
                    .finish();
        }
    },
    A_CRAWLER_POINTS_THE_PARTITION_HOME_IN_THE_FIRST_WAIT(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet run = compaction(world, World.STATE).until(RedirectStep.Stage.AWAY);
            world.clock.pass(Duration.ofMinutes(4));
            new Crawler(world).cause(Fault.CRAWLER_RESETS);
            run.finish();
        }
    },
    A_CRAWLER_POINTS_THE_PARTITION_ELSEWHERE_IN_THE_FIRST_WAIT(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet run = compaction(world, World.STATE).until(RedirectStep.Stage.AWAY);
            new Crawler(world).cause(Fault.CRAWLER_POINTS_ELSEWHERE);
            run.finish();
        }
    },
    A_CRAWLER_WRITES_THE_SIDE_BACK_IN_THE_SECOND_WAIT(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet run = compaction(world, World.STATE).until(RedirectStep.Stage.BACK);
            world.catalog.update(side(world), true);
            run.finish();
        }
    },
    DMS_TRUNCATES_IN_THE_FIRST_WAIT(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet run = compaction(world, World.STATE).until(RedirectStep.Stage.AWAY);
            dms.truncate();
            run.finish();
        }
    },
    A_MOVER_WAKES_AFTER_ITS_REDIRECT_HAS_ENDED(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet sleeper = compaction(world, World.STATE)
                    .until(RedirectStep.Stage.LEAVING)
                    .until(Moment.after(Verb.OPEN, FakeCatalog.ADDRESS));
            world.clock.pass(Duration.ofHours(1));
            recovery(world).finish();
            sleeper.finish();
        }
    },
    A_MOVE_LANDS_LATE_IN_THE_LEASE_OF_A_WORKER_KNOWN_TO_BE_DEAD(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE)
                    .until(Moment.before(Verb.PUT, FakeCatalog.ADDRESS))
                    .crash();
            world.living.put("compact", 0);
            Actor heir = new Actor(world, "heir", "heir", World.STATE, true);
            swapStep(heir).finish();
            world.clock.pass(Duration.ofMinutes(9));
            swapStep(heir).finish();
            world.catalog.update(side(world), false);
        }
    },
    A_CRAWLER_TAKES_BACK_A_MOVE_THAT_LANDED_LATE(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE)
                    .until(Moment.before(Verb.PUT, FakeCatalog.ADDRESS))
                    .crash();
            swapStep(twin(world)).finish();
            world.clock.pass(Duration.ofMinutes(24));
            world.catalog.update(side(world), false);
            new Crawler(world).cause(Fault.CRAWLER_RESETS);
            world.clock.pass(Duration.ofMinutes(2));
            swapStep(twin(world)).finish();
        }
    },
    A_TWIN_LOOKS_AT_THE_PARTITION_AFTER_ANOTHER_HAS_FETCHED_IT_AGAIN(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).until(RedirectStep.Stage.BACK).crash();
            world.catalog.update(side(world), true);
            world.clock.pass(Duration.ofMinutes(6));
            Puppet stale = swapStep(twin(world)).until(Moment.before(Verb.OPEN, FakeCatalog.ADDRESS));
            swapStep(twin(world)).finish();
            stale.finish();
        }
    },
    A_CRAWLER_UNDOES_A_MOVE_THAT_THE_JOURNAL_NEVER_RECORDS(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet mover = compaction(world, World.STATE).until(Moment.after(Verb.PUT, FakeCatalog.ADDRESS));
            swapStep(twin(world)).until(BatchPhase.ABANDONED).crash();
            new Crawler(world).cause(Fault.CRAWLER_RESETS);
            mover.finish();
        }
    },
    A_MERGED_FILE_LANDS_AFTER_ITS_PARTITION_POINTS_BACK(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            compaction(world, World.STATE).until(BatchPhase.PUBLISHING).crash();
            Journal journal = world.journals.values().iterator().next();
            OutputFile output = journal.contents().outputs().get(0);
            byte[] inFlight = world.store.bytes(
                    World.STATE.resolve("staging/" + output.staged().name()));
            dms.cause(Fault.OVERWRITE);
            swapStep(twin(world)).finish();
            world.landedLate.add(journal.batch());
            world.store.put(World.FOLDER.resolve(output.name()), inFlight);
            world.inspect(true);
        }
    },
    A_MOVE_HOME_IS_ON_ITS_WAY_WHEN_A_TRUNCATE_FREES_THE_FOLDER(Mode.CATALOG) {
        @Override
        void tell(World world, Dms dms) {
            Puppet slow = compaction(world, World.STATE)
                    .until(RedirectStep.Stage.RETURNING)
                    .until(Moment.before(Verb.PUT, FakeCatalog.ADDRESS));
            swapStep(twin(world)).finish();
            dms.truncate();
            dms.append('A');
            dms.append('A');
            Puppet next = compaction(world, setup());
            next.untilOrEnd(BatchPhase.DELETING);
            slow.finish();
            next.finish();
        }
    };

    private final Mode mode;

    Story() {
        this(Mode.COMPACT);
    }

    Story(Mode mode) {
        this.mode = mode;
    }

    abstract void tell(World world, Dms dms);

    Setup setup() {
        return Setup.of("AAA");
    }

    Trace play() {
        World world = new World(mode, setup(), new SplittableRandom(1));
        return Schedule.play(name(), world, dms -> tell(world, dms));
    }

    private static Puppet compaction(World world, Location state) {
        return new Puppet(
                new Actor(world, state.equals(World.STATE) ? "compact" : "rival", state),
                environment -> Jobs.run(environment, Command.inPlace(world)));
    }

    private static Puppet compaction(World world, Setup other) {
        return new Puppet(
                new Actor(world, "other", World.STATE),
                environment -> Jobs.run(environment, Command.inPlace(world).with(other)));
    }

    private static Puppet ownJob(World world, String name) {
        return new Puppet(new Actor(world, name, World.STATE), environment -> Jobs.run(environment, Command.of(world)));
    }

    /** Another invocation in the run of {@link #compaction}. */
    private static Actor twin(World world) {
        return new Actor(world, "compact", World.STATE).twin();
    }

    /** One swap step on the only batch, which ends where that must wait. */
    private static Puppet swapStep(Actor actor) {
        World world = actor.world();
        Location journal =
                new JournalReader(world.store, World.STATE).of(World.FOLDER).get(0);
        return new Puppet(
                actor,
                environment -> Jobs.once(
                        environment, runner -> runner.step(job(world), JobProgress.START.finishing(journal))));
    }

    private static String side(World world) {
        return World.STATE
                .resolve("side/s3/lake/db/loans/2024/03/05/"
                        + world.journals.keySet().iterator().next() + "/")
                .text();
    }

    private static Puppet recovery(World world) {
        return new Puppet(new Actor(world, "recover", World.STATE), environment -> Jobs.recover(world, environment));
    }

    private static Puppet restore(World world) {
        return new Puppet(new Actor(world, "restore", World.STATE), environment -> Jobs.restore(world, environment));
    }

    private static Job job(World world) {
        return Command.inPlace(world).job();
    }
}
