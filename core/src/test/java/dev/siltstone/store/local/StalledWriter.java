package dev.siltstone.store.local;

import java.io.IOException;
import java.nio.file.Path;

/** Begins to write a file, says so, and waits to be killed. */
final class StalledWriter {
    private StalledWriter() {}

    public static void main(String[] arguments) throws IOException {
        try (AtomicFile file = new TemporaryFiles().begin(Path.of(arguments[0]), Readers.ANYONE)) {
            System.out.println();
            file.write(System.in);
        }
    }
}
