package dev.siltstone.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.siltstone.Fanout;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.job.Job;
import dev.siltstone.report.Folder;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObservedStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.local.RoutingStore;
import dev.siltstone.testing.MemoryStore;
import dev.siltstone.testing.TestSettings;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobAdmissionTest {
    private static final Location ROOT = Location.s3("lake", "");

    private final MemoryStore store = new MemoryStore();
    private final StopRequest stopRequest = new StopRequest();
    private final JobAdmission admission = new JobAdmission(1, stopRequest);

    @Test
    void sixteenSmallFoldersRunAtOnceOnOneProcessor() {
        Phaser allListed = new Phaser(16);

        Fanout.ofThreads(16).forEach(jobs(16, 3), job -> run(job, allListed::arriveAndAwaitAdvance));

        assertThat(allListed.getPhase()).isOne();
    }

    @Test
    void aLargeFolderHasAProcessorToItself() {
        AtomicInteger running = new AtomicInteger();

        Fanout.ofThreads(8)
                .forEach(
                        jobs(8, 100),
                        job -> run(job, () -> {
                            assertThat(running.incrementAndGet()).isOne();
                            LockSupport.parkNanos(5_000_000);
                            running.decrementAndGet();
                        }));

        assertThat(running).hasValue(0);
    }

    @Test
    void aJobThatWaitedDoesNotBeginOnceTheRunIsStopped() {
        stopRequest.request();

        assertThatThrownBy(() -> run(jobs(1, 3).get(0), () -> {}))
                .matches(failure -> StoreException.isRetryable((RuntimeException) failure));
    }

    @Test
    void theObservedStoreForwardsAllThatAStoreDoesItsOwnWay() {
        assertThat(overriddenBy(ObservedStore.class)).containsAll(overriddenBy(RoutingStore.class));
    }

    private static List<String> overriddenBy(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Method::getName)
                .toList();
    }

    private void run(Job job, Runnable afterListing) {
        admission.run(job, job.start(), store, admitted -> {
            admitted.files(job.folder().location());
            afterListing.run();
            return job.start();
        });
    }

    private List<Job> jobs(int count, int files) {
        return IntStream.range(0, count)
                .<Job>mapToObj(index -> {
                    Location folder = ROOT.resolve("t/" + index + "/");
                    IntStream.range(0, files)
                            .forEach(file -> store.put(folder.resolve(file + ".parquet"), new byte[20]));
                    return new Job.Compact(
                            new JobSpec(
                                    new Folder("t", folder),
                                    ROOT.resolve("t/"),
                                    TestSettings.table(),
                                    false,
                                    Instant.EPOCH),
                            null);
                })
                .toList();
    }
}
