package dev.siltstone.lambdas;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import dev.siltstone.Fanout;
import dev.siltstone.aws.AwsClients;
import dev.siltstone.aws.GlueCatalog;
import dev.siltstone.config.AwsConfig;
import dev.siltstone.config.Settings;
import dev.siltstone.store.Json;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.workflow.Metric;
import dev.siltstone.workflow.SelftestFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;

/** What every handler shares: records in and out as JSON, a log line, and one store for the sandbox's life. */
public abstract class JsonHandler<I, O> implements RequestStreamHandler {
    final AwsClients aws = new AwsClients(Optional.ofNullable(System.getenv(AwsConfig.ENVIRONMENT_VARIABLE))
            .map(json -> AwsConfig.of(Settings.fromJson(json)))
            .orElse(AwsConfig.DEFAULT));
    final ObjectStore store = aws.store();
    final GlueCatalog catalog = new GlueCatalog(aws::glue);
    final Fanout requests = Fanout.ofThreads(32);
    final InstantSource clock = InstantSource.system();

    private final String step;
    private final Class<I> inputType;

    JsonHandler(String step, Class<I> inputType) {
        this.step = step;
        this.inputType = inputType;
    }

    abstract O handle(I input, LogLine log) throws IOException;

    @Override
    public final void handleRequest(InputStream input, OutputStream output, Context context) throws IOException {
        LogLine log = newLine();
        try {
            Json.MAPPER.writeValue(output, handle(Json.MAPPER.readValue(input, inputType), log));
        } catch (IOException | RuntimeException | Error failure) {
            failed(log, failure);
            throw failure;
        } finally {
            print(log);
        }
    }

    /** Does the work on one folder under a log line of its own, which takes the place of the invocation's. */
    final <T> T withOwnLine(LogLine invocation, Function<LogLine, T> work) {
        LogLine log = newLine();
        invocation.omit();
        try {
            return work.apply(log);
        } catch (RuntimeException | Error failure) {
            failed(log, failure);
            throw failure;
        } finally {
            print(log);
        }
    }

    private LogLine newLine() {
        return new LogLine(step, clock);
    }

    private static void failed(LogLine log, Throwable failure) {
        log.threw(failure);
        Optional<SelftestFailure> ofSelftest = log.asSelftestFailure();
        if (ofSelftest.isPresent()) {
            throw ofSelftest.get();
        }
    }

    private static void print(LogLine log) {
        if (!log.isOmitted()) {
            System.out.println(log.toJson(System.getenv().getOrDefault(Metric.VARIABLE, Metric.NAMESPACE)));
        }
    }
}
