package dev.siltstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RollupSchemaTest {
    private static final String DAY = "2024/03/05/";

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " {amount: DECIMAL(18,2), fee: decimal(5, 2), at.lat: float, ts: Timestamp, n: array<decimal(30,2)>, d: date, t: tinyint}",
                "\n      amount: decimal(18,2)\n      fee: decimal(5,2)\n      at_lat: real\n      ts: timestamp\n      n: ARRAY<decimal(30,2)>\n      d: date\n      t: tinyint"
            })
    void declaredColumnsHaveTheirTypesAndOtherFieldsAreInferred(String columns) throws IOException {
        Files.writeString(
                folder.resolve("siltstone.yaml"),
                "landings:\n  ais:\n    from: landing\n    target: ships\n    columns:" + columns);
        land(
                DAY + "a",
                "{'amount':1.5,'fee':2,'at':{'lat':52.5},'ts':'2024-03-05T01:02:03.000004Z','n':[1],'d':'2024-03-05','t':300,'id':7}");

        assertThat(shell.run("rollup landing ships").exit()).isZero();

        assertThat(DuckDb.rows(folder.resolve("ships/" + DAY))).singleElement().satisfies(row -> {
            assertThat(row)
                    .containsEntry("amount", "DECIMAL(18,2):1.50")
                    .containsEntry("fee", "DECIMAL(5,2):2.00")
                    .containsEntry("at_lat", "FLOAT:52.5")
                    .containsEntry("d", "DATE:2024-03-05")
                    .containsEntry("id", "BIGINT:7")
                    .containsEntry("_rescued_data", "VARCHAR:{\"t\":300}");
            assertThat(row.get("ts")).startsWith("TIMESTAMP WITH TIME ZONE:").contains("03.000004");
            assertThat(row.get("n")).startsWith("DECIMAL(30,2)[]:").contains("1.00");
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--columns a:money|Write boolean, tinyint",
                "--columns a:decimal|like decimal(18,2)",
                "--columns a:decimal(39,2)|from 1 to 38",
                "--columns a:varchar(9)|Write string",
                "--columns a:struct<b:int>|declare each field",
                "--columns a:array<array<int>>|like array<string>",
                "--columns a|not a name and a type",
                "--columns a.b:int,A_B:int|twice",
                "--columns a:int --schema pin.parquet|both columns and a schema",
                "--merge-hours --layout yyyy/MM/dd/HH|Leave the hour out"
            })
    void aSettingThatCannotWorkSaysWhatToWrite(String flags, String advice) throws IOException {
        land(DAY + "a", "{'a':1}");

        assertThat(shell.run("rollup landing ships " + flags).err()).contains(advice);
        assertThat(folder.resolve("ships")).doesNotExist();
    }

    @Test
    void aDryRunShowsTheColumnsOfAllDaysAndChangesNothing() throws IOException {
        land(DAY + "a", "{'id':1,'day':'x','a`b':true}\nnonsense\n");
        land("2024/03/06/a", "{'id':'n/a','tags':[{}]}");
        List<String> before = Shell.files(folder);

        String out = shell.run("rollup landing ships --dry-run --columns amount:decimal(18,2)")
                .out();
        String json = shell.run("rollup landing ships --dry-run --json").out();

        assertThat(Shell.files(folder)).isEqualTo(before);
        assertThat(folder.resolve("ships.siltstone")).doesNotExist();
        assertThat(out)
                .contains("Would roll up 2 files into 2 rows, and reject 1 line.")
                .contains("`amount` decimal(18,2)", "`id` bigint", "`a``b` boolean", "`_rescued_data` string")
                .contains("PARTITIONED BY (`day_folder` string)", "'2024/01/01,NOW+1DAYS'", "ships/${day_folder}/'")
                .contains("In " + folder.resolve("ships/2024/03/06"));
        assertThat(json).contains("\"rejectedLines\" : 1", "\"athenaType\" : \"bigint\"", "CREATE EXTERNAL TABLE");
    }

    @Test
    void aDryRunOfAnEmptyLandingGivesTheStatementForTheTarget() throws IOException {
        land("dt=2023-03-05/hour=07/a", "{'id':1}");
        shell.run("rollup landing ships");

        assertThat(shell.run("rollup landing ships --dry-run").out())
                .contains("`id` bigint", "`_rescued_data` string", "'2023-01-01,NOW+1DAYS'", "ships/dt=${dt}/'");
    }

    @Test
    void aDayHasTheColumnsOfTheRollupBeforeItWhateverItsDate() throws IOException {
        land("2024/03/05/a", "{'id':1}");
        shell.run("rollup landing ships");
        land("2024/03/01/a", "{'id':2,'zip':'10001'}");
        shell.run("rollup landing ships");
        land("2024/03/06/a", "{'zip':10002}");
        shell.run("rollup landing ships");

        assertThat(DuckDb.rows(folder.resolve("ships/2024/03/06"))).containsExactly(Map.of("zip", "VARCHAR:10002"));
    }

    @Test
    void hoursKeepTheirFoldersUnlessTheyAreToBeMerged() throws IOException {
        land(DAY + "00/a", "{'id':0}");
        land(DAY + "01/a", "{'id':1}");

        shell.run("rollup landing ships");

        assertThat(Shell.files(folder.resolve("ships")))
                .hasSize(2)
                .allMatch(file -> file.matches(DAY + "0[01]/rollup-.*"));
    }

    @Test
    void hoursAreMergedOnceAndEachFileIsRestoredToItsHour() throws IOException {
        List<String> hours = List.of("00", "05", "23", "03");
        for (String hour : hours.subList(0, 3)) {
            land(DAY + hour + "/a", "{'hour':'" + hour + "'}");
        }
        assertThat(shell.run("rollup landing ships --merge-hours").out())
                .as("three folders and files in, one file out, three rows")
                .containsPattern("Total +3 +3 +1 .* 3\n");
        assertThat(Shell.files(folder.resolve("ships")))
                .singleElement()
                .asString()
                .startsWith(DAY + "rollup-")
                .contains("_merged-0002-");

        land(DAY + "03/a", "{'hour':'03'}");
        assertThat(shell.run("rollup landing ships --merge-hours").exit()).isZero();
        assertThat(Shell.files(folder.resolve("ships"))).hasSize(1);
        assertThat(DuckDb.rows(folder.resolve("ships/" + DAY)))
                .map(row -> row.get("hour"))
                .isEqualTo(hours.stream().map(hour -> "VARCHAR:" + hour).toList());
        assertThat(shell.run("verify ships --all").exit()).isZero();
        assertThat(shell.run("history ships --all").exit()).isZero();

        assertThat(shell.run("restore ships --all --into out").exit()).isZero();
        assertThat(shell.run("restore ships --all").exit()).isZero();
        for (String hour : hours) {
            assertThat(folder.resolve("out/" + DAY + hour + "/a")).content().contains(hour);
            assertThat(folder.resolve("landing/" + DAY + hour + "/a")).content().contains(hour);
        }
        assertThat(shell.run("verify ships --all").exit()).isZero();
        assertThat(shell.run("rollup landing ships --merge-hours").out()).contains("it was restored");
        assertThat(shell.run("rollup landing ships").out()).contains("it was restored");
        assertThat(Shell.files(folder.resolve("ships"))).isEmpty();
    }

    private void land(String path, String lines) throws IOException {
        Path file = folder.resolve("landing/" + path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, lines.replace('\'', '"'));
    }
}
