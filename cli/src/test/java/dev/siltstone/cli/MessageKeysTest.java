package dev.siltstone.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.store.StoreException;
import dev.siltstone.testing.InterceptedStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageKeysTest {
    /** What all the keys start with. */
    private static final String CARD = "411111111111";

    private static final String ROLL_UP = "rollup in out --state state --min-age 0s";
    private static final String VACUUM = "vacuum out --state state --retain 0s --force";

    @TempDir
    Path folder;

    private Shell shell;
    private Path day;

    @BeforeEach
    void start() {
        shell = new Shell(folder);
        day = folder.resolve("in/2024/03/05");
    }

    @Test
    void noKeyIsReportedOrOutlivesItsBackup() throws IOException {
        landWithABadLineAndADamagedFile();

        Shell.Outcome rolledUp = shell.run(ROLL_UP + " --json");
        assertThat(rolledUp.out() + rolledUp.err()).contains("05/*-").doesNotContain(CARD);
        assertThat(bytesIn("state").toString()).contains(CARD);
        assertThat(shell.run(VACUUM).exit()).isZero();

        assertErased();
    }

    @Test
    void withNoBackupTheKeysGoAtOnce() throws IOException {
        landWithABadLineAndADamagedFile();

        shell.run(ROLL_UP + " --no-backup");

        assertErased();
    }

    @Test
    void aRestoresJournalLosesTheKeysToo() throws IOException {
        ingest("in");
        shell.run(ROLL_UP);
        assertThat(shell.run("restore out --state state --date 2024-03-05").exit())
                .isZero();

        assertThat(shell.run(VACUUM).exit()).isZero();

        assertThat(Shell.files(day)).hasSize(3).allMatch(name -> name.startsWith(CARD));
        assertThat(bytesIn("state").toString()).doesNotContain(CARD);
        assertThat(shell.run(ROLL_UP + " --date 2024-03-05").exit()).isZero();
        assertThat(Shell.files(day)).isEmpty();
    }

    @Test
    void aVacuumOfNamedTablesErasesKeysWhoseBackupWentEarlier() throws IOException {
        ingest("in");
        shell.run(ROLL_UP);
        for (Path backup : filesIn("state/backups")) {
            Files.delete(backup);
        }

        assertThat(shell.run(VACUUM + " --table **").exit()).isZero();

        assertThat(bytesIn("state").toString()).doesNotContain(CARD);
    }

    @Test
    void aStoresFailureNamesNoKey() {
        shell.remote = new InterceptedStore(shell.s3, (verb, location, call) -> {
            if (location.name().startsWith(CARD)) {
                throw InterceptedStore.failure(StoreException.Kind.REFUSED, location);
            }
            return call.get();
        });

        assertThat(ingest("s3://lake/in").err()).contains("05/*-").doesNotContain(CARD);
    }

    @Test
    void filesArePrivateUnlessTheLandingIsSharedWithItsGroup() throws IOException {
        Files.setAttribute(Files.createDirectory(folder.resolve("shared")), "unix:mode", 02770);

        ingest("in");
        ingest("shared");

        assertThat(mode(day)).isEqualTo("rwx------");
        assertThat(modesIn("in")).containsOnly("rw-------");
        assertThat(modesIn("shared")).isNotEmpty().allMatch(mode -> mode.matches("rw-r.----"));
        shell.run(ROLL_UP);
        assertThat(modesIn("out")).containsExactly("rw-------");
    }

    private void assertErased() throws IOException {
        Map<Path, String> state = bytesIn("state");
        assertThat(state.toString()).contains("erased-", "oops").doesNotContain(CARD);
        assertThat(filesIn("out")).singleElement().asString().doesNotContain(CARD);
        assertThat(shell.run("history out --state state --date 2024-03-05").exit())
                .isZero();
        assertThat(shell.run("verify out --state state --date 2024-03-05").exit())
                .isZero();
        assertThat(shell.run(ROLL_UP).out()).contains("05/*-").doesNotContain(CARD);
        assertThat(bytesIn("state")).as("the damaged file is not tried again").isEqualTo(state);
    }

    private void landWithABadLineAndADamagedFile() throws IOException {
        ingest("in");
        List<Path> files = filesIn("in/2024");
        Files.writeString(files.get(0), "oops\n", StandardOpenOption.APPEND);
        Files.write(files.get(1), new byte[] {0x1f, (byte) 0x8b, 8, 0});
        Files.writeString(day.resolve("another writer " + CARD + "0004.json"), "{\"n\":4}\n");
    }

    private Shell.Outcome ingest(String landing) {
        String message = "{\"account\":{\"pan\":\"" + CARD + "000%d\"},\"at\":\"2024-03-05T10:00:00Z\"}\n";
        shell.in = new ByteArrayInputStream((message.repeat(3).formatted(1, 2, 3) + "oops\n").getBytes(UTF_8));
        return shell.run("ingest " + landing + " --key account.pan --time at");
    }

    private Map<Path, String> bytesIn(String tree) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        for (Path file : filesIn(tree)) {
            if (Files.size(file) > 0) {
                contents.put(file, Files.readString(file, ISO_8859_1));
            }
        }
        return contents;
    }

    private List<String> modesIn(String tree) throws IOException {
        return filesIn(tree).stream().map(MessageKeysTest::mode).toList();
    }

    private static String mode(Path path) {
        return Uncheck.get(() -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
    }

    private List<Path> filesIn(String tree) throws IOException {
        try (Stream<Path> all = Files.walk(folder.resolve(tree))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
