package dev.siltstone.job.compact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.Selection;
import dev.siltstone.config.Setting;
import dev.siltstone.config.Settings;
import dev.siltstone.job.Job;
import dev.siltstone.job.JobFinder;
import dev.siltstone.job.JobRequest;
import dev.siltstone.journal.PartitionRedirect;
import dev.siltstone.lake.Catalog;
import dev.siltstone.lake.CatalogTable;
import dev.siltstone.lake.Partition;
import dev.siltstone.lake.Table;
import dev.siltstone.report.Note;
import dev.siltstone.report.NoteReason;
import dev.siltstone.report.SearchResult;
import dev.siltstone.store.Location;
import dev.siltstone.testing.LineMerger;
import dev.siltstone.testing.MemoryCatalog;
import dev.siltstone.testing.TestLake;
import dev.siltstone.testing.TestRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedirectResolverTest {
    private static final String LOANS = "s3://lake/db/loans/";
    private static final String FIFTH = LOANS + "2024/03/05/";
    private static final String SIXTH = LOANS + "2024/03/06/";
    private static final Table TABLE = new Table("db/loans", new Location(LOANS));

    private final MemoryCatalog catalog = new MemoryCatalog();
    private TestLake lake;
    private LakeConfig config;

    @BeforeEach
    void write(@TempDir Path scratch) {
        lake = new TestLake(scratch);
        lake.write("AAA");
        lake.store.put(new Location(SIXTH + "20240306-000000001.parquet"), new byte[] {1});
        lake.store.put(new Location(SIXTH + "20240306-000000002.parquet"), new byte[] {1});
        lake.pass(Duration.ofDays(3));
        config = Settings.DEFAULT
                .at(Setting.ROOT, TestLake.ROOT)
                .at(Setting.STATE, TestLake.STATE)
                .with(Setting.GLUE_DATABASE, "bank")
                .with(Setting.SWAP, "catalog")
                .with(Setting.QUERY_TIMEOUT, "5m")
                .resolve();
    }

    @Test
    void foldersMeetTheirPartitionsByLocationHoweverItIsSpelledInOneListing() {
        CatalogTable loans = catalog.table("bank", "loans", LOANS);
        Partition fifth = catalog.register(loans, "s3a://lake/db/loans/2024/03/05", "b");
        Partition sixth = catalog.register(loans, SIXTH, "a");
        catalog.register(loans, LOANS + "2024/03/050/", "a neighbour");
        catalog.table("bank", "loans_old", "s3://lake/db/loans_old");

        SearchResult<Job> jobs = jobs();

        assertThat(jobs.items())
                .extracting(job -> ((Job.Compact) job).redirect())
                .containsExactly(
                        new PartitionRedirect(fifth, Duration.ofMinutes(5)),
                        new PartitionRedirect(sixth, Duration.ofMinutes(5)));
        assertThat(jobs.notes()).isEmpty();
        assertThat(catalog.listings()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"projection.enabled=TRUE, partition projection", "spark.sql.sources.provider=parquet, MSCK REPAIR"})
    void aTableWhoseReadersIgnorePartitionsIsRefused(String parameter, String words) {
        registerBoth(catalog.table("bank", "loans", LOANS, parameter));
        assertRefused(LOANS, words, 0);
    }

    @Test
    void aSparkTableWhosePartitionsTheCatalogManagesIsNot() {
        registerBoth(catalog.table(
                "bank",
                "loans",
                LOANS,
                "spark.sql.sources.provider=parquet",
                "spark.sql.partitionProvider=catalog",
                "projection.enabled=false"));
        assertThat(jobs().items()).hasSize(2);
    }

    @Test
    void lakeFormationIsRefused() {
        registerBoth(catalog.add(
                new CatalogTable("bank", "loans", "", LOANS, "", "", List.of(), true, List.of(), List.of(), false)));
        assertRefused(LOANS, "Lake Formation", 0);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://lake/db, " + LOANS + ", 0",
        "s3a://lake/db/loans, " + LOANS + ", 0",
        FIFTH + ", " + FIFTH + ", 1",
        FIFTH + "10/, " + FIFTH + ", 1"
    })
    void aSecondTableRefusesTheFoldersThatItReads(String location, String refused, int left) {
        registerBoth(catalog.table("bank", "loans", LOANS));
        catalog.table("bank", "second", location);
        assertRefused(refused, "bank.second", left);
    }

    @Test
    void soDoesOneThatIsProjectedThereFromElsewhere() {
        registerBoth(catalog.table("bank", "loans", LOANS));
        catalog.table(
                "bank",
                "second",
                "s3://other/",
                "projection.enabled=true",
                "storage.location.template=" + LOANS + "20${year}/${day}");
        assertRefused(LOANS, "bank.second", 0);
    }

    @ParameterizedTest
    @CsvSource({FIFTH + ", 1", FIFTH + "10, 1", LOANS + "2024/03, 0"})
    void aSecondPartitionRefusesTheFoldersThatItReads(String location, int left) {
        CatalogTable loans = catalog.table("bank", "loans", LOANS);
        registerBoth(loans);
        catalog.register(loans, location, "second");
        assertRefused(FIFTH, "the partition second of bank.loans", left);
    }

    @Test
    void anUnregisteredFolderIsRefusedOnlyWhileItHasWork() {
        catalog.register(catalog.table("bank", "loans", LOANS), SIXTH, "06");
        assertRefused(FIFTH, "Run the crawler", 1);

        lake.runner(lake.store, "direct").run(lake.job(TestLake.SETTINGS));

        assertThat(jobs().notes()).isEmpty();
    }

    @Test
    void aFolderWhosePartitionABatchHasRedirectedIsNotUnregistered() {
        registerBoth(catalog.table("bank", "loans", LOANS));
        SearchResult<Job> before = jobs();
        new TestRunner(lake.worker(lake.store, "run", catalog), new LineMerger())
                .run(before.items().get(0));

        assertThat(catalog.moves()).hasSize(1);
        assertThat(jobs())
                .usingRecursiveComparison()
                .ignoringFields("items.preview")
                .isEqualTo(before);
    }

    @Test
    void aCatalogThatFailsGivesNoJobRatherThanADirectOne() {
        SearchResult<Job> jobs = jobs(Catalog.NONE);
        assertThat(jobs.items()).isEmpty();
        assertThat(jobs.notes()).extracting(Note::reason).containsExactly(NoteReason.FAILED);
    }

    private void registerBoth(CatalogTable table) {
        catalog.register(table, FIFTH, "05");
        catalog.register(table, SIXTH, "06");
    }

    private SearchResult<Job> jobs() {
        return jobs(catalog);
    }

    private SearchResult<Job> jobs(Catalog known) {
        JobRequest request = new JobRequest(JobRequest.Operation.COMPACT, Selection.ALL, lake.now());
        return new JobFinder(lake.store, known, config, Fanout.SERIAL, request).jobs(TABLE);
    }

    private void assertRefused(String place, String words, int jobsLeft) {
        SearchResult<Job> jobs = jobs();
        assertThat(jobs.items()).hasSize(jobsLeft).allMatch(Job::usesCatalogSwap);
        assertThat(jobs.notes()).extracting(Note::reason).containsOnly(NoteReason.REFUSED);
        assertThat(jobs.notes().get(0).object()).isEqualTo(new Location(place));
        assertThat(jobs.notes().get(0).message()).contains(words, "swap: direct");
    }
}
