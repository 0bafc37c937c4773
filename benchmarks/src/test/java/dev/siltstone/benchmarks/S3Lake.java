package dev.siltstone.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.Fanout;
import dev.siltstone.aws.Requests;
import dev.siltstone.aws.S3Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A lake and a state bucket on an S3Proxy of their own, which runs in this process and so outside the measured one. */
final class S3Lake implements AutoCloseable {
    private static final Fanout REQUESTS = Fanout.ofThreads(8);

    final S3Server server = S3Server.start();
    final String lake = server.newBucket().bucket();
    final String state = server.newBucket().bucket();
    private final Duration latency;
    private double processorBefore;

    S3Lake(Duration latency) {
        this.latency = latency;
    }

    void upload(Day day, int files, String folder) {
        REQUESTS.forEach(
                IntStream.range(0, files).mapToObj(day::file).toList(),
                file -> server.client().putObject(put -> put.bucket(lake).key(folder + file.getFileName()), file));
    }

    void upload(Map<String, Path> files) {
        REQUESTS.forEach(
                List.copyOf(files.entrySet()),
                file -> server.client().putObject(put -> put.bucket(lake).key(file.getKey()), file.getValue()));
    }

    /** The whole lake. */
    List<Path> download(Path into) {
        return REQUESTS.map(list(lake, ""), object -> {
            Path file = into.resolve(object.key().replace('/', '-'));
            server.client().getObject(get -> get.bucket(lake).key(object.key()), file);
            return file;
        });
    }

    /** From here on requests are delayed and counted. */
    void startCounting() {
        server.reset();
        server.latency(latency);
        processorBefore = Child.processorSeconds(ProcessHandle.current());
    }

    /** What the server has used since the counting began. */
    double processorSeconds() {
        return Child.processorSeconds(ProcessHandle.current()) - processorBefore;
    }

    Requests stopCounting() {
        server.latency(Duration.ZERO);
        return new Requests(server.requests());
    }

    List<S3Object> list(String bucket, String folder) {
        return server
                .client()
                .listObjectsV2Paginator(list -> list.bucket(bucket).prefix(folder))
                .contents()
                .stream()
                .filter(object -> !object.key().endsWith("/"))
                .toList();
    }

    /** Downloads a folder, which must be one file with the day's rows. */
    List<Path> checkMerged(Day day, String folder, Path into) {
        List<S3Object> objects = list(lake, folder);
        assertThat(objects).hasSize(1);
        Path file = into.resolve("merged.parquet");
        server.client().getObject(get -> get.bucket(lake).key(objects.get(0).key()), file);
        day.checkRows(List.of(file), 1);
        return List.of(file);
    }

    /** Its back end holds the objects in memory until they are deleted. */
    @Override
    public void close() {
        for (String bucket : List.of(lake, state)) {
            REQUESTS.forEach(
                    list(bucket, ""),
                    object -> server.client()
                            .deleteObject(delete -> delete.bucket(bucket).key(object.key())));
        }
        server.close();
    }
}
