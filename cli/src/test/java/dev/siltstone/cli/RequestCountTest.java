package dev.siltstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.store.Location;
import dev.siltstone.testing.InterceptedStore;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestCountTest {
    private static final LocalDate FIRST = LocalDate.of(2020, 1, 1);

    @TempDir
    Path folder;

    @Test
    void aSmallFolderTakesTheRequestsThatTheProtocolLists() {
        // S3's store adds the one for the tags, where this fake has none.
        int besideGets = 31 - 1;

        assertThat(requestsToMerge(5) - requestsToMerge(4)).isEqualTo(besideGets + 3);
    }

    @Test
    void threeYearsOfFinishedFoldersTakeAFewListings() {
        Shell shell = new Shell(folder);
        FIRST.datesUntil(FIRST.plusYears(3))
                .forEach(day -> shell.s3.put(
                        new Location(folderOf(day)
                                + "20200101-000000000_merged-0001-2020010200000000012345678-0000.parquet"),
                        new byte[100]));

        assertThat(requests(shell)).isLessThan(20);
    }

    private int requestsToMerge(int days) {
        Shell shell = new Shell(folder);
        FIRST.datesUntil(FIRST.plusDays(days)).forEach(day -> shell.changesOnS3(folderOf(day)));
        return requests(shell);
    }

    private static String folderOf(LocalDate day) {
        return "s3://lake/a/" + day.toString().replace('-', '/') + "/";
    }

    private static int requests(Shell shell) {
        AtomicInteger requests = new AtomicInteger();
        shell.around = store -> new InterceptedStore(store, (verb, location, call) -> {
            requests.addAndGet(verb == InterceptedStore.Verb.ACCESS ? 0 : 1);
            return call.get();
        });
        assertThat(shell.run("compact s3://lake --all --state s3://state").exit())
                .isZero();
        return requests.get();
    }
}
