package dev.siltstone.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.config.Selection;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.job.Job;
import dev.siltstone.job.JobFinder;
import dev.siltstone.job.JobRequest;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.SearchResult;
import dev.siltstone.store.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class OtherWritersTest {
    private static final Instant NOW = Instant.parse("2024-03-07T10:00:00Z");
    private static final String UUID = "996ad860-2a9a-504f-8861-aeafd0b2ae29";
    private static final String QUERY = "20240305_101500_00012_ab3de";
    private static final String DAY = "db/t/dt=2024-03-05/";

    private final ListedLake lake = new ListedLake();

    OtherWritersTest() {
        lake.add("db/t/dt=2024-03-04/", DAY, "db/t/dt=2024-03-06/");
    }

    @ParameterizedTest
    @CsvSource({
        "part-00000-" + UUID + "_00003.c000.snappy.parquet, Spark bucket, file-names",
        "part-r-00000-" + UUID + "_00003.gz.parquet, Spark bucket, file-names",
        "part-00000-tid-123-" + UUID + "-12-1_00003.c000.snappy.parquet, Spark bucket, file-names",
        "00003_0_part-00000-" + UUID + "_00003.c000, Spark bucket, file-names",
        "part-00000-" + UUID + "_00003.c000.snappy_merged-0001-42-00000.parquet, Spark bucket, file-names",
        "000003_0, Hive or Athena bucket, file-names",
        "000003_0_copy_1, Hive or Athena bucket, file-names",
        QUERY + "_bucket-00003, Hive or Athena bucket, file-names",
        "ab12_bucket-00003.snappy.parquet, Hive or Athena bucket, file-names",
        "000003_0_" + UUID + "_" + QUERY + ", Trino or Athena bucket, file-names",
        "000003_0_" + QUERY + ", Trino or Athena bucket, file-names",
        "loans+0+0000000000+0000000099.parquet, Kafka Connect, file-names",
        "ducklake-" + UUID + ".parquet, DuckLake, file-names",
        "manifest, manifest, file-lists",
        "venue_manifest, manifest, file-lists",
        "_metadata, summary, file-lists",
        "_committed_123, Databricks, file-lists",
        "_started_123, Databricks, file-lists",
        "_index.json, unknown, markers",
        "_manifest.parquet, unknown, markers",
        "_versions/1, unknown, markers"
    })
    void oneSuchNameInOneFolderStopsTheWholeTableUntilItIsAccepted(String name, String cause, String word) {
        lake.add(DAY + name);
        assertLeftAlone(jobs(Selection.DAILY), cause, "--accept " + word + " ");

        lake.set(Setting.ACCEPT, word);
        assertThat(jobs(Selection.DAILY).items()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "delta_0000001_0000001_0000/000000_0, Hive ACID",
        "delete_delta_0000002_0000002/bucket_00000, Hive ACID",
        "base_0000005_v0000012/bucket_00000, Hive ACID",
        "_spark_metadata/0, streaming sink",
        "_delta_log/0.json, Delta",
        "manifest/manifest-list-1, Paimon"
    })
    void noWordLetsAMergePassThatIsCertainToDoHarm(String name, String cause) {
        lake.add(DAY + name);
        lake.set(Setting.ACCEPT, "file-names, file-lists, markers");
        assertLeftAlone(jobs(Selection.ALL), cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "part-00000-" + UUID + "-c000.snappy.parquet",
                "part-00000-" + UUID + ".c000.snappy.parquet",
                "part-00000-" + UUID + ".c000.snappy_merged-0001-42-00000.parquet",
                QUERY + "_" + UUID,
                QUERY + "_" + UUID + ".parquet",
                "0001_part_00.parquet",
                "data_0_1_0.snappy.parquet",
                "export_00001.parquet",
                "cargo_manifest.parquet",
                "loans+0+0000000000.snappy.parquet",
                ".part-0-1.inprogress." + UUID,
                "base_20240305/_SUCCESS",
                "_SUCCESS",
                "._SUCCESS.crc",
                "_temporary/0/a",
                "_common_metadata",
                "_siltstone.lock",
                "_pending-shard-1",
                "_$folder$",
                "_temporary_$folder$",
                "_20240305-000000001.parquet",
                "000003_0_-siltstone-is-replacing-files-run-the-query-again-42.parquet"
            })
    void ordinaryOutputAndHarmlessMarkersStopNothing(String name) {
        lake.add(DAY + name, "db/t/" + name);
        assertThat(jobs(Selection.DAILY).items()).hasSizeGreaterThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes.txt", "a.parquet", "metadata", "index.parquet", "000000_0"})
    void aFileThatIsHiddenAsAdvisedStopsNothing(String name) {
        lake.add(DAY + OtherWriterRule.hiddenName(name));
        assertThat(jobs(Selection.DAILY).items()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "_spark_metadata/0, streaming sink",
        "_metadata, summary",
        "manifest, manifest",
        "_symlink_format_manifest/manifest, manifest",
        "manifest/manifest-list-1, Paimon",
        ".hoodie/hoodie.properties, Hudi",
        "_unheard_of/1, unknown"
    })
    void aListIsFoundBehindPagesOfLooseFilesWhereverTheRootPoints(String marker, String cause) {
        IntStream.range(0, 1100).forEach(file -> lake.add("p/20240301-%09d.parquet".formatted(file)));
        IntStream.range(0, 1100).forEach(file -> lake.add("p/ma%04d.parquet".formatted(file)));
        lake.add("p/" + marker, "p/region=eu/dt=2024-03-05/");
        for (String root : List.of("p", "p/region=eu")) {
            lake.set(Setting.ROOT, ListedLake.ROOT + root);
            assertLeftAlone(jobs(Selection.DAILY), cause);
        }
        lake.set(Setting.ROOT, ListedLake.ROOT.text());
        register("p/region=eu", false, List.of());
        assertLeftAlone(jobs(Selection.DAILY), cause);
    }

    @Test
    void anUnknownNameAboveATableStopsNothingButAKnownLogDoes() {
        lake.addOutside("_scratch/a", "manifest.json");
        lake.add("_scratch/a", "db/_notes", "db/_committed_1");
        assertThat(jobs(Selection.DAILY).items()).hasSize(3);

        lake.addOutside("_spark_metadata/0");
        assertLeftAlone(jobs(Selection.DAILY), "s3://lake/_spark_metadata/");
    }

    @Test
    void aLogIsFoundInAFolderAboveTheRootThatMayNotBeListed() {
        lake.addOutside("_spark_metadata/0");
        lake.denied.add("s3://lake/.hoodie");
        lake.allowed.add("s3://lake/.hoodie/");
        assertLeftAlone(jobs(Selection.DAILY), "streaming sink");
    }

    @Test
    void theNoteNamesEveryWordThatIsNeeded() {
        lake.add(DAY + "000000_0", DAY + "_odd");
        assertLeftAlone(jobs(Selection.DAILY), "--accept file-names,markers ");
    }

    @Test
    void glueSettlesAnAmbiguousNameButNotAClearOne() {
        lake.add(DAY + "000001_0", DAY + QUERY + "_bucket-00000");
        register("db/t", false, List.of());
        assertThat(jobs(Selection.DAILY).items()).hasSize(3);

        lake.add(DAY + "part-00000-" + UUID + "_00003.c000.parquet");
        assertLeftAlone(jobs(Selection.DAILY), "Spark bucket");
    }

    @ParameterizedTest
    @CsvSource({
        "true, a, b, bank.t is bucketed",
        "false, spark.sql.sources.schema.numBuckets, 4, bank.t is bucketed",
        "false, transactional, TRUE, Hive ACID",
        "false, table_type, PAIMON, Paimon"
    })
    void whatGlueDeclaresHoldsWhateverTheNamesAndTheAcceptedWords(
            boolean bucketed, String key, String value, String cause) {
        register("db/t", bucketed, List.of(Map.entry(key, value)));
        lake.set(Setting.ACCEPT, "file-names, file-lists, markers");
        assertLeftAlone(jobs(Selection.DAILY), cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"db/t/_spark_metadata/0", DAY + "000001_0", "db/t/undated/_metadata"})
    void noPartOfSuchATableIsCopied(String marker) {
        lake.set(Setting.OUTPUT, "s3://copies/");
        assertThat(jobs(Selection.DAILY).items()).hasSize(3);

        lake.add(marker);
        assertLeftAlone(jobs(Selection.DAILY), marker.replace("/0", "/").substring(0, 12));
    }

    @ParameterizedTest
    @ValueSource(strings = {"db/t/manifest", "db/t/dt=2021-01-31/_metadata"})
    void looseFilesAreNotMovedOutOfOrIntoAFolderThatHasAList(String marker) {
        lake.set(Setting.ACCEPT, "unpartitioned");
        lake.add("db/t/20210131-101500000.parquet");
        assertThat(moves().items()).hasSize(1);

        lake.add(marker);
        assertLeftAlone(moves(), marker);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in/_spark_metadata/0", "db/t/_spark_metadata/0", DAY + "000001_0"})
    void aRollUpNeitherEmptiesNorAddsToSuchATable(String marker) {
        lake.add("in/dt=2024-03-05/a.jsonl", "in/_rejects/a", "in/_checkpoints/a");
        Map<String, List<String>> landing =
                Map.of("from", List.of(ListedLake.ROOT + "in/"), "target", List.of(ListedLake.ROOT + "db/t/"));
        lake.config = new Settings(lake.config.settings().values(), List.of(), Map.of("in", landing)).resolve();
        Table from = new Table("in", ListedLake.ROOT.resolve("in/"));
        assertThat(finder(JobRequest.Operation.ROLLUP, Selection.ALL).jobs(from).items())
                .hasSize(1);

        lake.add(marker);
        assertLeftAlone(finder(JobRequest.Operation.ROLLUP, Selection.ALL).jobs(from), marker.substring(0, 12));
    }

    @Test
    void theEvidenceSurvivesTheWorkflowsStateAndAnOlderStateStillOpens() {
        lake.add("db/t/_metadata");
        Table table = lake.lake().tables(Selection.ALL).items().get(0);
        assertThat(table.evidence()).hasSize(1);
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(table), Table.class))
                .isEqualTo(table);
        assertThat(Json.MAPPER.readValue(
                        "{\"name\":\"db/t\",\"location\":\"s3://lake/dms/db/t/\",\"readByIndex\":false}", Table.class))
                .isEqualTo(new Table("db/t", table.location()));
    }

    @Test
    void anOrdinaryLakeCostsThreeListingsForEachFolderAboveTheRootAndNoneForItsOwnFolders() {
        assertThat(jobs(Selection.DAILY).items()).hasSize(3);
        assertThat(lake.listed)
                .containsExactlyInAnyOrder(
                        "s3://lake/_", "s3://lake/m", "s3://lake/.hoodie", "", "db/", "db/t/", "db/t/", "db/t/ flat");
    }

    private void register(String path, boolean bucketed, List<Map.Entry<String, String>> parameters) {
        lake.set(Setting.GLUE_DATABASE, "bank");
        lake.catalog = database -> List.of(new CatalogTable(
                "bank", "t", "", ListedLake.ROOT + path, "", "", parameters, false, List.of(), List.of(), bucketed));
    }

    private JobFinder finder(JobRequest.Operation operation, Selection selection) {
        return new JobFinder(
                lake.store(), Catalog.NONE, lake.config, Fanout.SERIAL, new JobRequest(operation, selection, NOW));
    }

    /** The jobs of the lake's one table, or the notes of a search that found none. */
    private SearchResult<Job> jobs(Selection selection) {
        SearchResult<Table> tables = lake.lake().tables(selection);
        return tables.items().isEmpty()
                ? new SearchResult<>(List.of(), tables.notes())
                : finder(JobRequest.Operation.COMPACT, selection)
                        .jobs(tables.items().get(0));
    }

    private SearchResult<Job> moves() {
        return finder(JobRequest.Operation.REPARTITION, Selection.ALL)
                .jobs(lake.lake().tables(Selection.ALL).items().get(0));
    }

    private static void assertLeftAlone(SearchResult<Job> found, String... words) {
        assertThat(found.items()).isEmpty();
        assertThat(found.notes()).singleElement().satisfies(note -> {
            assertThat(note.reason()).isEqualTo(NoteReason.NOT_A_PLAIN_TABLE);
            assertThat(note.message()).contains(words);
        });
    }
}
