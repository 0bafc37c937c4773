package dev.siltstone.simulation;

import dev.siltstone.simulation.Mutant.Edit;
import java.util.List;

/**
 * Each rule of the protocol, as the edit that takes it out, and the story or seed that catches the edit. A seed only saves
 * time: when a change to the product moves the schedules, the test searches on from it.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum Safeguard {
    JOURNAL_COMPARE_AND_SWAP(
            2, new Edit("journal/JournalWriter", "new WriteCondition.Matches(batch.etag())", "WriteCondition.NONE")),
    THE_LOCK(
            Story.A_RIVAL_STARTS_IN_MID_SWAP,
            new Edit("commit/BatchOpener", "!lock(folder, batch)", "false"),
            new Edit(
                    "commit/BatchOpener",
                    "proven.faultOf(places, () -> ignoringConditions(batch))",
                    "Optional.empty()"),
            new Edit("commit/SwapFolderCheck", "!holdsLock(folder)", "false")),
    SECOND_CHECK(
            103, new Edit("commit/DirectSwap", "return listing.interference()", "return Optional.<String>empty()")),
    LOCK_IN_THE_SECOND_CHECK(
            Story.A_RIVAL_MERGES_THE_SAME_FILES_AFTER_THE_LOCK_WAS_DELETED,
            new Edit("commit/SwapFolderCheck", "!holdsLock(folder)", "false")),
    OUTPUTS_IN_THE_SECOND_CHECK(
            109,
            new Edit(
                    "commit/DirectSwap",
                    "if (file.isEmpty()) {",
                    "if (file.isEmpty()) { published.add(output); continue; } if (false) {")),
    DELETE_BY_ETAG(
            30,
            new Edit(
                    "commit/BulkDelete",
                    "deleteAll(request)",
                    "deleteAll(request.stream().map(any -> any.etag().startsWith(\"\\\"\") ? any : environment.store().open(any.location(), null).map(now -> new ObjectVersion(any.location(), now.etag())).orElse(any)).toList())")),
    LOCK_DELETED_ONLY_BY_ITS_BATCH(
            20_597,
            new Edit("commit/BatchCleanup", "FolderLock.heldBy(store, folder, batch)", "FolderLock.in(store, folder)")),
    STAGED_FILES_GO_AFTER_PUBLISHING(
            Story.A_STALE_PUBLISHER_COPIES_AFTER_THE_SWAP_AND_A_TRUNCATE,
            new Edit(
                    "commit/DirectSwap",
                    "OutputStaging.delete(environment, batch, batch.contents().staged()); SwapFolderCheck listing = SwapFolderCheck.inParallel",
                    "SwapFolderCheck listing = SwapFolderCheck.inParallel")),
    STAGED_FILES_GO_ON_ABANDONING(
            Story.A_STALE_RESTORE_COPIES_AFTER_ITS_BATCH_WAS_ABANDONED,
            new Edit(
                    "commit/DirectSwap",
                    "OutputStaging.delete(environment, batch, batch.contents().staged()); SwapFolderCheck listing = SwapFolderCheck.of",
                    "SwapFolderCheck listing = SwapFolderCheck.of")),
    NO_TIER_SPANS_A_DATED_FILE(
            Story.NEWER_FILES_ARE_MOVED_PAST_AN_OUTPUT_WHOSE_TIER_THEN_FILLS,
            new Edit("job/compact/DateFolderGaps", "group.cutAt(dated).stream()", "Stream.of(group)")),
    THE_FENCE(1, new Edit("commit/OutputStaging", "fences = fenceLocations(output)", "fences = List.of()")),
    SECOND_FENCE_WHERE_ROWS_MOVE_BACK(
            Story.A_LISTING_PASSES_A_NAME_BEFORE_A_RESTORE_PUTS_IT_BACK,
            new Edit("journal/Fence", "intent.mayMoveRowsBack()", "false")),
    FENCE_BEFORE_THE_OUTPUTS(
            1,
            new Edit(
                    "commit/DirectSwap",
                    "fences = new FencePublisher(",
                    "copy(batch, batch.contents().outputs()); fences = new FencePublisher(")),
    FENCE_OUTLASTS_THE_INPUTS(
            1,
            new Edit(
                    "commit/DirectSwap",
                    "List<String> overwritten =",
                    "new FencePublisher(environment, batch).deletePublished(); List<String> overwritten =")),
    FENCE_OUTLASTS_WITHDRAWN_OUTPUTS(
            37,
            new Edit(
                    "commit/DirectSwap",
                    "deleteInTime(batch, published);",
                    "new FencePublisher(environment, batch).deleteAny(); deleteInTime(batch, published);")),
    ABANDONED_BATCH_STAYS_LISTED(
            Story.A_COPY_LANDS_AFTER_ITS_BATCH_WAS_ABANDONED_AND_ITS_WORKER_DIED,
            new Edit("commit/DirectSwap", "if (allLanded)", "if (true)")),
    STAGED_CHECKSUM(105, new Edit("commit/DirectSwap", "!found.equals(output.staged().sha256())", "false")),
    ARCHIVE_CHECKSUMS(
            59,
            new Edit("backup/ArchiveReader", ".equals(input.sha256())", "!= null"),
            new Edit("backup/ArchiveWriter", "setChecksum(true)", "setChecksum(false)")),
    ATTEMPT_ID(
            Story.SOMEONE_DELETES_THE_OUTPUT_WHILE_THE_INPUTS_REMAIN,
            new Edit("journal/JournalWriter", "entry.attempt().equals(id)", "true")),
    STAGED_NAMES_UNIQUE_TO_THE_ATTEMPT(
            Story.A_STALE_MERGE_STAGES_A_FILE_FOR_A_STALE_PUBLISHER,
            new Edit("commit/OutputStaging", "writer.id()", "\"0123456789abcdef\"")),
    JOURNAL_IN_THE_FOOTER(
            Story.A_RIVAL_FINDS_AN_OUTPUT_THAT_ARRIVED_AFTER_A_TRUNCATE,
            new Edit("job/merge/MergeRewriter", "result.journals().forEach(this::requireFinishedWriter);", "")),
    OUTPUTS_CONFIRMED_BEFORE_JOINING(
            Story.SOMEONE_DELETES_THE_OUTPUT_WHILE_THE_INPUTS_REMAIN,
            new Edit("commit/DirectSwap", "if (missing.isEmpty())", "if (true)")),
    DEADLINE(
            Story.A_DELETER_WAKES_AFTER_A_RESTORE,
            new Edit("journal/JournalWriter", "now.isBefore(entry.deadline())", "true")),
    RESTORE_WAITS(
            Story.A_RESTORE_STARTS_WHILE_A_DELETE_IS_ON_ITS_WAY,
            new Edit("journal/OwnerLiveness", "now.isBefore(entry.leaseEnd())", "false")),
    RESTORE_NEEDS_THE_OUTPUT(
            Story.A_RESTORE_FOLLOWS_A_TRUNCATE,
            new Edit("job/restore/FolderHistory", "present.containsAll(outputs)", "true"),
            new Edit("commit/DirectSwap", "batch.contents().inputs().isEmpty()", "false"),
            new Edit("job/restore/FolderHistory", "&& !batch.contents().inputs().isEmpty())", ")"),
            new Edit(
                    "job/restore/RestorePlanner",
                    "merged.add(file);",
                    "if (present.containsKey(output.name())) { merged.add(file); }"),
            new Edit("plan/MergePlan", "rewrittenAlone.contains(group.files().get(0).name())", "false"),
            new Edit("job/restore/RestoreRewriter", "if (!merged.stream()", "if (false && !merged.stream()"),
            new Edit("job/restore/RestoreRewriter", "if (!toLanding)", "if (false)")),
    RESTORE_KEEPS_A_NEWER_FILE(
            Story.DMS_TAKES_A_NAME_THAT_A_RESTORE_IS_ABOUT_TO_USE,
            new Edit("commit/DirectSwap", "(batch.hasUniqueName(output) ?", "(true ?")),
    OVERWRITTEN_ORIGINAL_COUNTS_AS_RESTORED(
            Story.DMS_OVERWRITES_A_FILE_THAT_A_DEAD_RESTORE_PUT_BACK,
            new Edit(
                    "commit/DirectSwap",
                    "listing.fileNamedAs(output).isPresent()",
                    "listing.published(output).isPresent()")),
    NO_CLAIM_BESIDE_AN_UNFINISHED_SWAP(
            Story.A_WORKFLOW_FINDS_FILES_THAT_WERE_RESTORED_AFTER_A_TRUNCATE,
            new Edit("commit/BatchOpener", "uncommitted(others)", "uncommitted(List.of())")),
    ORIGINAL_GIVES_WAY_ONLY_TO_A_SEEN_OVERWRITE(
            Story.TWO_STATES_HOLD_TWO_VERSIONS_OF_A_NAME_AND_THE_OLDER_IS_RESTORED_FIRST,
            new Edit("job/restore/RestoreRewriter", "requireOverwritten(file);", "")),
    RESTORE_PASSES_NO_MERGED_FILE(
            Story.A_RIVAL_MERGES_OLDER_ROWS_TO_A_NAME_AMONG_THE_ORIGINALS_OF_A_RESTORE,
            new Edit("job/restore/RestoreRewriter", "if (!toLanding)", "if (false)")),
    NO_MERGE_ACROSS_A_LOOSE_FILE(
            Story.THE_DATE_FOLDER_IS_COMPACTED_AFTER_HALF_A_REPARTITION,
            new Edit("job/compact/LooseFileGaps", "table.equals(context.spec().folder().location())", "true")),
    TABLE_LOCK_MET_WITH_NO_FILE_LOOSE(
            Story.A_STALE_WORKER_LOCKS_THE_TABLE_AFTER_THE_LAST_LOOSE_FILE_HAS_MOVED,
            new Edit("job/repartition/LooseFileSearch", "List.of(LooseMonth.NOTHING)", "List.<LooseMonth>of()")),
    ROLLED_UP_LINES_ARE_SKIPPED(
            Story.A_LANDING_FILE_GROWS_AFTER_THE_LAST_CHECK,
            new Edit("job/rollup/RolledUpPrefixes", "return lengths;", "return Map.of();")),
    VACUUM_SPARES_UNFINISHED_BATCHES(
            9, new Edit("vacuum/Vacuum", "batch -> !unfinished.contains(batch))", "batch -> true)")),
    VACUUM_COUNTS_FROM_THE_SWAP(
            Story.A_SWAP_ENDS_A_WEEK_AFTER_ITS_BACKUP,
            new Edit("vacuum/Vacuum", "batch.journal().last().at().isAfter(cutoff)", "false")),
    OUTPUT_NAMED_AFTER_ITS_LAST_INPUT(
            1, new Edit("job/merge/OutputNames", "lastWithRows(sources(part))", "sources(part).get(0).source()")),
    SORTED_OUTPUTS_NAMED_AFTER_THE_LAST_INPUT_OF_THEM_ALL(
            Story.A_SORTED_RUN_IS_CUT_INTO_SEVERAL_FILES,
            new Edit(
                    "job/merge/OutputNames",
                    "lastWithRows(sources(part))",
                    "result.outputs().get(part).spans().isEmpty() ? sources(part).get(0).source() : lastWithRows(sources(part))")),
    NO_MERGE_OF_A_CLUSTERED_FILE_WITHOUT_KEYS(
            Story.A_RUN_WITHOUT_KEYS_MEETS_A_CLUSTERED_FILE,
            new Edit("plan/FileGroupPlanner", "if (policy.mustWait(name))", "if (false)")),
    STALE_COPY_OF_A_FRESH_SOURCE_GOES(
            Story.A_COPY_HAS_OTHER_KEYS_THAN_ITS_SOURCE_AND_THE_SETTINGS,
            new Edit("job/copy/CopyPlanner", "|| isBehindItsSources(group)", "")),
    COPY_CHECKS_THE_FILES_AFTER_ITS_RANGE(
            Story.THE_SOURCE_OF_A_COPY_IS_RESTORED_TO_MORE_FILES_THAN_ONE_RANGE_HOLDS,
            new Edit(
                    "job/copy/CopyPlanner",
                    "obstacle = obstacleIn(copiesAfter(end, journals), CopyListing::takeMergedElsewhere);",
                    "")),
    COPY_CHECKS_THE_FILES_BEFORE_ITS_RANGE(
            Story.THE_SOURCE_IS_COMPACTED_WHILE_A_COPY_IS_IN_ITS_SECOND_RANGE,
            new Edit("job/copy/CopyPlanner", "FileNames.isMerged(file.name())", "false")),
    THIRD_GENERATION_RESTS(
            Story.THE_DAILY_RUN_NEEDS_MANY_BATCHES_AFTER_AN_AUTO_COMPACTION,
            new Edit("job/compact/AutoCompactionTiers", "generation(file) >=", "0 >=")),
    FIRST_WAIT(
            Story.QUERIES_RUN_THROUGHOUT_A_REDIRECT,
            new Edit("commit/CatalogSwap", "Stage.AWAY, afterQueries()", "Stage.AWAY, environment.clock().instant()")),
    SECOND_WAIT(
            Story.QUERIES_RUN_THROUGHOUT_A_REDIRECT, new Edit("commit/CatalogSwap", "lastMove.plus(wait)", "lastMove")),
    NO_SECOND_WAIT_AFTER_A_TRUNCATE(
            Story.DMS_TRUNCATES_IN_THE_FIRST_WAIT,
            new Edit("commit/CatalogSwap", "new SideCopy(environment, batch).holdsDeletedRows()", "false")),
    LOCATION_CHECKED_BEFORE_THE_SWAP(
            Story.A_CRAWLER_POINTS_THE_PARTITION_HOME_IN_THE_FIRST_WAIT,
            new Edit("commit/CatalogSwap", "|| pointsAt(batch.sideCopy())", "|| true")),
    LOCATION_CHECKED_BEFORE_A_MOVE(
            Story.A_CRAWLER_POINTS_THE_PARTITION_ELSEWHERE_IN_THE_FIRST_WAIT,
            new Edit("commit/CatalogSwap", "!Partition.names(location, from)", "false")),
    LOCATION_CHECKED_BEFORE_THE_COPY_GOES(
            Story.A_CRAWLER_WRITES_THE_SIDE_BACK_IN_THE_SECOND_WAIT,
            new Edit("commit/CatalogSwap", "if (pointsAt(batch.sideCopy()))", "if (false)")),
    JOURNAL_READ_AGAIN_BEFORE_THE_COPY_GOES(
            Story.A_TWIN_LOOKS_AT_THE_PARTITION_AFTER_ANOTHER_HAS_FETCHED_IT_AGAIN,
            new Edit("commit/CatalogSwap", "!current.etag().equals(batch.etag())", "false")),
    DEADLINE_OF_A_MOVE(
            Story.A_MOVER_WAKES_AFTER_ITS_REDIRECT_HAS_ENDED,
            new Edit("journal/JournalWriter", "environment.clock().instant().isBefore(step.deadline())", "true")),
    COPY_OUTLIVES_EVERY_LEASE(
            Story.A_MOVE_LANDS_LATE_IN_THE_LEASE_OF_A_WORKER_KNOWN_TO_BE_DEAD,
            new Edit("commit/CatalogSwap", ".filter(RedirectStep::moves)", ".filter(step -> false)")),
    SECOND_WAIT_FOLLOWS_THE_LEASES(
            Story.A_CRAWLER_TAKES_BACK_A_MOVE_THAT_LANDED_LATE,
            new Edit("commit/CatalogSwap", "lastMove.plus(wait)", "lastMove.isAfter(now) ? lastMove : now.plus(wait)")),
    SECOND_WAIT_AFTER_AN_UNRECORDED_MOVE(
            Story.A_CRAWLER_UNDOES_A_MOVE_THAT_THE_JOURNAL_NEVER_RECORDS,
            new Edit("commit/CatalogSwap", "&& !hasRedirected", "")),
    NO_CLAIM_BESIDE_A_REDIRECT(
            Story.A_MOVE_HOME_IS_ON_ITS_WAY_WHEN_A_TRUNCATE_FREES_THE_FOLDER,
            new Edit("journal/JournalReader", "|| batch.journal().isRedirecting()", ""));

    final long seed;
    final Story story;
    final List<Edit> edits;

    Safeguard(long seed, Edit... edits) {
        this(seed, null, edits);
    }

    Safeguard(Story story, Edit... edits) {
        this(0, story, edits);
    }

    Safeguard(long seed, Story story, Edit[] edits) {
        this.seed = seed;
        this.story = story;
        this.edits = List.of(edits);
    }
}
