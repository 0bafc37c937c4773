package dev.siltstone.infra;

import dev.siltstone.journal.StatePaths;
import dev.siltstone.lake.FileNames;
import dev.siltstone.lake.SelftestFolder;
import dev.siltstone.statemachine.PolicyText;
import dev.siltstone.workflow.WorkflowRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awscdk.Aws;
import software.amazon.awscdk.services.iam.PolicyStatement;

/**
 * What each function may do. Only Swap can write or delete a data file. A conditional write or delete also needs the
 * right to get its object.
 *
 * @param lakeKeys the KMS keys of data files, which their backups, staged files and side copies keep
 * @param stateKeys the KMS key of everything else in the state location
 * @param catalogSwap whether some table is swapped through the catalog
 */
record RolePolicies(
        DataLocations data,
        BucketPrefix state,
        List<String> lakeKeys,
        List<String> stateKeys,
        List<String> glueDatabases,
        boolean catalogSwap) {
    private static final String GET = "s3:GetObject";
    private static final String GET_TAGS = "s3:GetObjectTagging";
    private static final String PUT = "s3:PutObject";
    private static final String DELETE = "s3:DeleteObject";
    private static final String GET_DEFAULT_KEY = "s3:GetEncryptionConfiguration";
    private static final String DECRYPT = "kms:Decrypt";
    private static final String ENCRYPT = "kms:GenerateDataKey";

    private static final List<String> EVERYTHING = List.of("*");
    private static final List<String> LOCKS = List.of(FileNames.LOCK, "*/" + FileNames.LOCK);
    private static final String RUNS = WorkflowRun.FOLDER + "*";
    private static final String JOURNALS = StatePaths.JOURNALS + "*";
    private static final String MARKERS = StatePaths.UNFINISHED + "*";
    private static final String BACKUPS = StatePaths.BACKUPS + "*";
    private static final String STAGING = StatePaths.STAGING + "*";
    private static final String SIDE = StatePaths.SIDE + "*";
    private static final String REJECTS = StatePaths.REJECTS + "*";

    /** For the states that only read and write a run's own files. */
    List<PolicyStatement> report() {
        return join(
                List.of(state.list(), state.onBucket(GET_DEFAULT_KEY), inState(GET, RUNS), inState(PUT, RUNS)),
                state.keys(stateKeys, DECRYPT, ENCRYPT));
    }

    /** It also looks for unfinished swaps. */
    List<PolicyStatement> sumUp() {
        return join(report(), List.of(inState(GET, JOURNALS, MARKERS)));
    }

    /** It finds the tables and the unfinished batches, and reads what the guards judge. */
    List<PolicyStatement> start() {
        return join(
                sumUp(),
                inCatalog("glue:GetTables", "glue:GetDatabase"),
                each(data.read(), folder -> List.of(folder.list())),
                each(
                        data.written(),
                        folder -> List.of(folder.onBucket(
                                "s3:GetBucketNotification",
                                "s3:GetReplicationConfiguration",
                                "s3:GetLifecycleConfiguration",
                                "s3:GetIntelligentTieringConfiguration",
                                "s3:GetBucketVersioning"))),
                List.of(state.onBucket("s3:GetLifecycleConfiguration", "s3:GetIntelligentTieringConfiguration")),
                findingBookmarks());
    }

    /** A job may name a table of any database, in the lake's region or the stack's. Glue's two listings take no resource. */
    private List<PolicyStatement> findingBookmarks() {
        String glue = "arn:" + Aws.PARTITION + ":glue:*:" + Aws.ACCOUNT_ID + ":";
        return join(
                List.of(
                        BucketPrefix.allow(EVERYTHING, "glue:GetJobs", "glue:GetTriggers"),
                        BucketPrefix.allow(List.of(glue + "job/*"), "glue:GetJobRuns"),
                        BucketPrefix.allow(
                                List.of(glue + "catalog", glue + "database/*", glue + "table/*"), "glue:GetTable"),
                        catalogKey()),
                each(
                        data.glueScripts(),
                        folder -> join(List.of(folder.objects(EVERYTHING, GET)), folder.keys(lakeKeys, DECRYPT))));
    }

    /** It finds and plans jobs. The guards read a file's tags if a replication or lifecycle rule filters by tag. */
    List<PolicyStatement> list() {
        return join(
                sumUp(),
                inCatalog("glue:GetTables"),
                catalogSwap ? inCatalog("glue:GetPartitions") : List.of(),
                each(data.read(), folder -> reading(folder, LOCKS, GET)),
                each(data.tagged(), folder -> List.of(folder.objects(EVERYTHING, GET_TAGS, "s3:GetObjectAcl"))));
    }

    /** Abandoning an earlier batch deletes its working files. */
    List<PolicyStatement> backUp() {
        return join(step(), changing(LOCKS, PUT, DELETE), List.of(inState(PUT, MARKERS, BACKUPS)), cleaningUp());
    }

    List<PolicyStatement> merge() {
        return join(
                step(),
                List.of(inState(PUT, STAGING), inState(DELETE, STAGING)),
                onRejects(PUT),
                each(data.schemas(), file -> reading(file, List.of(""), GET)));
    }

    /** A copy reads its source's tags. Resuming a restore writes to a landing's from. */
    List<PolicyStatement> swap() {
        return join(
                step(),
                changing(EVERYTHING, PUT, DELETE, "s3:PutObjectTagging", "s3:PutObjectAcl"),
                List.of(inState(GET_TAGS, STAGING)),
                cleaningUp(),
                catalogSwap ? redirecting() : List.of());
    }

    /** It only reads journals, and the progress of their runs. */
    List<PolicyStatement> redirectMonitor() {
        return join(List.of(state.list(), inState(GET, RUNS, JOURNALS, MARKERS)), state.keys(stateKeys, DECRYPT));
    }

    /** For those who query the tables. A key that was not named is left out, since any key would include the lake's. */
    List<PolicyStatement> reader() {
        PolicyStatement list = state.list();
        list.addCondition("StringLike", Map.of("s3:prefix", PolicyText.literal(state.prefix()) + SIDE));
        return join(
                List.of(list, state.onBucket("s3:GetBucketLocation"), state.objects(List.of(SIDE), GET)),
                state.keys(stateKeys.equals(BucketPrefix.ANY_KEY) ? List.of() : stateKeys, DECRYPT));
    }

    /** It has no right in the lake. It can change journals only if there are landings, to erase their files' names. */
    List<PolicyStatement> vacuum() {
        return join(
                List.of(
                        state.list(),
                        inState(GET, RUNS, JOURNALS, MARKERS, BACKUPS, STAGING),
                        inState(DELETE, BACKUPS, STAGING)),
                data.landings().isEmpty()
                        ? state.keys(stateKeys, DECRYPT)
                        : join(
                                List.of(state.objects(List.of(JOURNALS), PUT), state.onBucket(GET_DEFAULT_KEY)),
                                state.keys(stateKeys, DECRYPT, ENCRYPT)));
    }

    /** The workflow's vacuum also deletes the files of old passes, and of no other run. */
    List<PolicyStatement> dailyVacuum() {
        return join(vacuum(), List.of(state.objects(List.of(WorkflowRun.PASSES + "*"), DELETE)));
    }

    /** For the state machine, which reads each wave's tasks itself. */
    List<PolicyStatement> workflow() {
        return state.keys(stateKeys, DECRYPT);
    }

    /** What the three steps of a batch share. */
    private List<PolicyStatement> step() {
        return join(
                sumUp(),
                each(data.read(), this::readingData),
                List.of(inState(GET, BACKUPS, STAGING), inState(PUT, JOURNALS)),
                state.keys(lakeKeys, DECRYPT, ENCRYPT));
    }

    /** Without the rights to tags, legal holds and retention, S3 silently leaves them out of a GET's headers. */
    private List<PolicyStatement> readingData(BucketPrefix folder) {
        return join(
                reading(
                        folder,
                        EVERYTHING,
                        GET,
                        GET_TAGS,
                        "s3:GetObjectAcl",
                        "s3:GetObjectLegalHold",
                        "s3:GetObjectRetention"),
                List.of(folder.onBucket("s3:GetBucketOwnershipControls", "s3:GetBucketObjectLockConfiguration")));
    }

    private List<PolicyStatement> reading(BucketPrefix folder, List<String> patterns, String... actions) {
        return join(List.of(folder.list(), folder.objects(patterns, actions)), folder.keys(lakeKeys, DECRYPT));
    }

    private List<PolicyStatement> changing(List<String> patterns, String... actions) {
        return each(
                data.changed(),
                folder -> join(
                        List.of(folder.objects(patterns, actions), folder.onBucket(GET_DEFAULT_KEY)),
                        folder.keys(lakeKeys, ENCRYPT)));
    }

    /** What an ended batch leaves in the state location. */
    private List<PolicyStatement> cleaningUp() {
        return join(List.of(inState(DELETE, MARKERS, BACKUPS, STAGING)), onRejects(GET, DELETE));
    }

    private List<PolicyStatement> onRejects(String... actions) {
        return data.landings().isEmpty() ? List.of() : List.of(state.objects(List.of(REJECTS), actions));
    }

    private static List<PolicyStatement> each(
            List<BucketPrefix> folders, Function<BucketPrefix, List<PolicyStatement>> rights) {
        return folders.stream().flatMap(folder -> rights.apply(folder).stream()).toList();
    }

    private List<PolicyStatement> redirecting() {
        return join(
                List.of(
                        state.objects(List.of(SIDE), GET, PUT, DELETE, "s3:PutObjectTagging", "s3:PutObjectAcl"),
                        state.onBucket("s3:GetBucketOwnershipControls")),
                inCatalog("glue:GetPartition", "glue:UpdatePartition"));
    }

    private List<PolicyStatement> inCatalog(String... actions) {
        String glue = "arn:" + Aws.PARTITION + ":glue:" + Aws.REGION + ":" + Aws.ACCOUNT_ID + ":";
        List<PolicyStatement> databases = glueDatabases.stream()
                .map(PolicyText::literal)
                .map(name -> BucketPrefix.allow(
                        List.of(glue + "catalog", glue + "database/" + name, glue + "table/" + name + "/*"), actions))
                .toList();
        return databases.isEmpty() ? databases : join(databases, List.of(catalogKey()));
    }

    /** Glue uses an encrypted catalog's KMS key with its caller's rights, and its guide asks for all three. */
    private static PolicyStatement catalogKey() {
        return BucketPrefix.keysThrough("glue", BucketPrefix.ANY_KEY, DECRYPT, ENCRYPT, "kms:Encrypt");
    }

    /** A selftest keeps its state in a scratch folder, where each role has the same rights. */
    private PolicyStatement inState(String action, String... patterns) {
        return state.objects(
                Stream.of(patterns).flatMap(SelftestFolder::alsoInScratch).toList(), action);
    }

    @SafeVarargs
    private static List<PolicyStatement> join(List<PolicyStatement>... parts) {
        List<PolicyStatement> all = new ArrayList<>();
        for (List<PolicyStatement> part : parts) {
            all.addAll(part);
        }
        return all;
    }
}
