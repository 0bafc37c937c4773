package dev.siltstone;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import dev.siltstone.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

@AnalyzeClasses(
        packages = "dev.siltstone",
        importOptions = {ImportOption.DoNotIncludeTests.class, ArchitectureTest.WithoutTestJars.class})
final class ArchitectureTest {
    static final class WithoutTestJars implements ImportOption {
        @Override
        public boolean includes(Location location) {
            return !location.contains("-tests.jar");
        }
    }

    private static final String[] DRIVERS = {
        "dev.siltstone.aws..",
        "dev.siltstone.api..",
        "dev.siltstone.local..",
        "dev.siltstone.cli..",
        "dev.siltstone.lambdas..",
        "dev.siltstone.statemachine..",
        "dev.siltstone.infra.."
    };

    /** That store refuses every change outside a selftest's scratch folders. */
    private static final DescribedPredicate<JavaAccess<?>> IN_SCRATCH =
            named("dev\\.siltstone\\.selftest\\.ScratchStore\\..*");

    @ArchTest
    static final ArchRule PACKAGES_FORM_NO_CYCLE =
            slices().matching("dev.siltstone.(**)").should().beFreeOfCycles();

    @ArchTest
    static final ArchRule THE_ENGINE_IMPORTS_NOTHING_FROM_AWS = noClasses()
            .that()
            .resideOutsideOfPackages(DRIVERS)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("software.amazon..", "com.amazonaws..");

    @ArchTest
    static final ArchRule ONLY_THE_FORMAT_AND_THE_DEMO_DATA_IMPORT_PARQUET_JAVA = noClasses()
            .that()
            .resideOutsideOfPackages("dev.siltstone.format..", "dev.siltstone.demo")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("org.apache.parquet..", "org.apache.hadoop..");

    @ArchTest
    static final ArchRule THE_FORMAT_KNOWS_NOTHING_OF_LAKES = noClasses()
            .that()
            .resideInAPackage("dev.siltstone.format..")
            .should()
            .dependOnClassesThat()
            .haveNameMatching("dev\\.siltstone\\.(?!format\\.)[a-z]+\\..*");

    @ArchTest
    static final ArchRule ONLY_THE_COMMAND_LINE_USES_THE_DEMO_DATA = noClasses()
            .that()
            .resideOutsideOfPackages("dev.siltstone.demo", "dev.siltstone.cli")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("dev.siltstone.demo");

    @ArchTest
    static final ArchRule THE_ENGINE_READS_NO_CLOCK_OR_ENVIRONMENT_AND_PRINTS_NOTHING = noClasses()
            .that()
            .resideOutsideOfPackages(DRIVERS)
            .should()
            .accessTargetWhere(named("java\\.lang\\.System\\.(out|err|getenv|getProperty|currentTimeMillis|nanoTime)"
                    + "|java\\.time\\..*\\.(now|system.*)"));

    @ArchTest
    static final ArchRule ONLY_THE_COMMIT_COPIES_OR_DELETES = noClasses()
            .that()
            .resideOutsideOfPackages("dev.siltstone.commit", "dev.siltstone.store..")
            .and()
            .haveNameNotMatching(classes(
                    "ScratchStore", // a selftest's scratch folders, and nothing else
                    "ShardCheckpoint", // its own markers in a landing
                    "ClassCacheTraining")) // a server of its own
            .should()
            .accessTargetWhere(named("dev\\.siltstone\\..*Store\\.(copy|copyAll|delete|deleteAll)")
                    .and(DescribedPredicate.not(IN_SCRATCH)));

    @ArchTest
    static final ArchRule ONLY_A_SELFTESTS_CLEANUP_ERASES_VERSIONS = noClasses()
            .that()
            .haveNameNotMatching(classes("ScratchCleanup"))
            .should()
            .accessTargetWhere(named(".*VersionHistory\\.erase"));

    @ArchTest
    static final ArchRule THE_SELFTESTS_CHECKS_HOLD_NO_OTHER_STORE = noFields()
            .that()
            .areDeclaredInClassesThat()
            .haveNameMatching("dev\\.siltstone\\.(selftest\\.(?!ScratchStore)|cli\\.Selftest).*")
            .should()
            .haveRawType(ObjectStore.class);

    @ArchTest
    static final ArchRule NO_OTHER_CLASS_PUTS_AN_OBJECT = noClasses()
            .that()
            .resideOutsideOfPackages("dev.siltstone.commit", "dev.siltstone.store..")
            .and()
            .haveNameNotMatching(classes(
                    "FolderLock", // the lock, which readers skip
                    "JournalWriter|Backup|RunStarter|WaveBuilder|WaveCollector|FolderTask|RunSummarizer", // the state
                    "LandingNameEraser", // closed journals
                    "TaskGroup|FolderCap|Subruns", // a run's own files
                    "AppendOnlyFile|ShardCheckpoint", // a landing
                    "ScratchStore", // a selftest's scratch folders
                    "OriginalsExtractor", // a folder outside the lake
                    "ClassCacheTraining"))
            .should()
            .accessTargetWhere(named("dev\\.siltstone\\..*Store\\.(put|putAll|write|create)")
                    .and(DescribedPredicate.not(IN_SCRATCH)));

    @ArchTest
    static final ArchRule ONE_CLASS_GIVES_EVERY_AWS_CLIENT_ITS_PROFILE_AND_REGION = noClasses()
            .that()
            .haveNameNotMatching(classes("AwsClients|S3Clients"))
            .should()
            .accessTargetWhere(named("software\\.amazon\\.awssdk\\.services\\..*Client\\.(create|builder)"));

    @ArchTest
    static final ArchRule ONLY_THE_FINDER_KNOWS_THE_KINDS_OF_JOB = noClasses()
            .that()
            .resideOutsideOfPackage("dev.siltstone.job")
            .should()
            .dependOnClassesThat()
            .haveNameMatching("dev\\.siltstone\\.job\\.Job\\$.*");

    @ArchTest
    static final ArchRule ONLY_A_JOB_INTERPRETS_THE_LABEL_OF_ITS_BATCHES = noClasses()
            .that()
            .resideOutsideOfPackage("dev.siltstone.job..")
            .and()
            .haveNameNotMatching(classes("BatchIntent", "UnfinishedBatchCheck|Findings")) // these only print it
            .should()
            .accessTargetWhere(named(".*BatchIntent\\.kind"));

    @ArchTest
    static final ArchRule VERIFY_SHARES_NO_DECODING_WITH_THE_MERGE = noClasses()
            .that()
            .resideInAPackage("dev.siltstone..verify")
            .should()
            .dependOnClassesThat()
            .haveNameMatching("dev\\.siltstone\\.format\\.(?!verify\\.|schema\\.LineageColumns|SourceRowSpan).*");

    @ArchTest
    static final ArchRule THE_PLANNER_DOES_NO_IO = noClasses()
            .that()
            .resideInAPackage("dev.siltstone.plan")
            .should()
            .dependOnClassesThat()
            .haveNameMatching("java\\.n?io\\..*|.*Store");

    private ArchitectureTest() {}

    @ArchTest
    static void everyPackageSaysItsJob(JavaClasses classes) throws IOException {
        List<Path> modules;
        try (Stream<Path> folders = Files.list(Path.of(".."))) {
            modules = folders.toList();
        }
        assertThat(classes.stream()
                        .map(type -> "src/main/java/" + type.getPackageName().replace('.', '/') + "/package-info.java")
                        .distinct())
                .isNotEmpty()
                .allMatch(file -> modules.stream().anyMatch(module -> Files.exists(module.resolve(file))));
    }

    private static String classes(String... simpleNames) {
        return ".*\\.(" + String.join("|", simpleNames) + ")(\\$.*)?";
    }

    private static DescribedPredicate<JavaAccess<?>> named(String pattern) {
        return DescribedPredicate.describe(
                "its name matches " + pattern,
                access -> (access.getTargetOwner().getName() + "." + access.getName()).matches(pattern));
    }
}
