package dev.siltstone.trino;

import dev.siltstone.trino.Race.Direction;
import dev.siltstone.trino.Race.Recipe;
import dev.siltstone.trino.Race.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** What scripts/bench-trino runs. */
public final class Measure {
    /** Added to every S3 request. */
    static final Duration LATENCY = Duration.ofMillis(20);

    private static final String USAGE = """
            Usage: scripts/bench-trino cost FILES ROWS                 four queries, on files of so many rows
                   scripts/bench-trino layouts FILES ROWS              the same, without the slow files as written
                   scripts/bench-trino overlap RECIPE [FILES QUERIES]  answers during swaps: plain, default or catalog;
                                                                       by default, 10 files and 3000 queries
                   scripts/bench-trino window FILES SWAPS              how long the default swap fails queries""";
    private static final String COUNTS = "( [1-9]\\d{0,5}){2}";
    private static final String COMMANDS =
            "(cost|layouts|window)%s|overlap (plain|default|catalog)(%<s)?".formatted(COUNTS);
    private static final int FILES = 10;
    private static final int QUERIES = 3000;
    private static final int READERS = 4;

    private Measure() {}

    /** Exits with 1 if a query got a wrong answer during one of Siltstone's swaps. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (!String.join(" ", arguments).matches(COMMANDS)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        boolean hasCounts = arguments.length > 2;
        int files = hasCounts ? Integer.parseInt(arguments[arguments.length - 2]) : FILES;
        int count = hasCounts ? Integer.parseInt(arguments[arguments.length - 1]) : QUERIES;
        boolean failed = false;
        try (Warehouse warehouse = new Warehouse()) {
            switch (arguments[0]) {
                case "cost" -> {
                    Costs costs = Costs.of(warehouse, files, count);
                    costs.print();
                    costs.printAsWritten(Loans.day(warehouse, files, count));
                }
                case "layouts" -> Costs.of(warehouse, files, count).print();
                case "window" -> window(race(warehouse, files, 0), count);
                default -> {
                    Recipe recipe = Recipe.valueOf(arguments[1].toUpperCase(Locale.ROOT));
                    Overlap overlap = Overlap.measure(race(warehouse, files, READERS), recipe, count);
                    overlap.print();
                    failed = recipe != Recipe.PLAIN && overlap.wrong() > 0;
                }
            }
        }
        System.exit(failed ? 1 : 0);
    }

    private static Race race(Warehouse warehouse, int files, int readers) {
        return new Race(warehouse, files, readers, LATENCY, new SplittableRandom(1));
    }

    private static void window(Race race, int swaps) {
        List<Result> results = Stream.generate(() -> race.run(Recipe.DEFAULT))
                .limit(swaps)
                .flatMap(List::stream)
                .toList();
        for (Direction direction : Direction.values()) {
            List<Interval> windows = results.stream()
                    .filter(result -> result.direction() == direction)
                    .map(Result::window)
                    .toList();
            System.out.printf(
                    "%s: median %d ms, of %s%n",
                    direction,
                    Interval.medianMillis(windows),
                    windows.stream().map(Interval::millis).toList());
        }
    }
}
