package dev.siltstone.workflow;

import static dev.siltstone.workflow.Execution.NOW;
import static dev.siltstone.workflow.Execution.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.store.Download;
import dev.siltstone.store.Encryption;
import dev.siltstone.store.Json;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectAccess;
import dev.siltstone.store.ObjectBody;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.ObjectVersion;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.Versioned;
import dev.siltstone.store.WriteCondition;
import java.lang.reflect.Array;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A lake that computes its listings, beside a state location in memory, with a meter and a clock that requests move.
 * A day lists two files, and is charged as 2,000. Every child is taken to have stored the same outcome.
 */
final class GeneratedLake implements ObjectStore, InstantSource {
    static final LocalDate LAST = LocalDate.of(2023, 12, 31);

    private static final List<String> MERGED =
            List.of("20190101-235900000_merged-0001-2024030500000000012345678-00001.parquet");
    private static final long BYTES_A_SECOND = 20_000_000;
    private static final int PAGES_OF_A_DAY = 2;

    final LocalDate first;
    Duration latency = Duration.ofMillis(200);
    boolean mergedButLast;
    int requestsAtOnce = 32;
    long requests;
    long reads;
    long writes;
    long largestObject;
    FolderTask outcome;

    private final int tables;
    private final List<String> day;
    private final TreeMap<Location, Object> state = new TreeMap<>();
    private long nanos;

    GeneratedLake(int tables, int years, List<String> day) {
        this.tables = tables;
        this.first = LAST.minusDays(years * 365L - 1);
        this.day = day;
    }

    @Override
    public Instant instant() {
        return NOW.plusNanos(nanos);
    }

    @Override
    public Listing page(Location prefix, Listing.Depth depth, String token) {
        if (!ROOT.contains(prefix)) {
            charge(1, prefix.text().contains("/journals/"));
            return new Listing(
                    state.subMap(prefix, new Location(prefix.text() + "~")).keySet().stream()
                            .map(file -> new StoredObject(file, 1, "1", NOW, false))
                            .toList(),
                    List.of(),
                    null);
        }
        if (depth == Listing.Depth.TREE) {
            return flat(prefix, Listing.nameIn(token).orElseThrow());
        }
        String[] path = ROOT.relativize(prefix).split("/", -1);
        int level = path.length - 1;
        List<String> day = namesIn(prefix);
        charge(level == 5 && day.size() > 1 ? PAGES_OF_A_DAY : 1, level > 2);
        return switch (level) {
            case 0 -> folders(prefix, Stream.of("core_banking"));
            case 1 -> folders(prefix, IntStream.range(0, tables).mapToObj(table -> "loan_payments_" + (1000 + table)));
            case 2 ->
                folders(
                        prefix,
                        IntStream.rangeClosed(first.getYear(), LAST.getYear()).mapToObj(Integer::toString));
            case 3 -> folders(prefix, upTo(12));
            case 4 -> {
                LocalDate month = LocalDate.of(Integer.parseInt(path[2]), Integer.parseInt(path[3]), 1);
                yield folders(prefix, upTo(month.lengthOfMonth()));
            }
            default -> new Listing(filesIn(prefix), List.of(), null);
        };
    }

    /** A page of a table's files from a year, a month or a day on. A day that is not merged fills the rest of it. */
    private Listing flat(Location table, String start) {
        charge(1, start.length() > "2019/".length());
        List<StoredObject> files = new ArrayList<>();
        LocalDate from = LocalDate.parse((start + "01/01/").substring(0, 10).replace('/', '-'));
        for (LocalDate date = from; !date.isAfter(LAST); date = date.plusDays(1)) {
            List<StoredObject> ofDay = filesIn(table.resolve(date.toString().replace('-', '/') + "/"));
            files.addAll(ofDay);
            if (ofDay.size() > 1 || files.size() == 1000) {
                return new Listing(files, List.of(), "more");
            }
        }
        return new Listing(files, List.of(), null);
    }

    private List<String> namesIn(Location folder) {
        return mergedButLast && !folder.text().endsWith("/2023/12/31/") ? MERGED : day;
    }

    private List<StoredObject> filesIn(Location folder) {
        return namesIn(folder).stream()
                .map(name -> new StoredObject(folder.resolve(name), 9000, "1", Instant.EPOCH, false))
                .toList();
    }

    /** Values stay objects, since a million folders' JSON would take minutes. Nothing runs between a read and its write. */
    @Override
    public <T> Optional<Versioned<T>> read(Location location, Class<T> type) {
        boolean isOutcome = location.text().contains("/outcomes/");
        charge(
                1,
                isOutcome
                        || (location.text().contains("/subruns/")
                                && location.name().equals("report.json")));
        reads++;
        Object value = location.name().equals("waiting.json") ? state.remove(location) : state.get(location);
        if (value == null) {
            return isOutcome ? Optional.of(new Versioned<>(type.cast(outcome), "1")) : Optional.empty();
        }
        carry(value);
        return Optional.of(new Versioned<>(
                type.cast(
                        value instanceof List<?> list
                                ? list.toArray((Object[]) Array.newInstance(type.getComponentType(), 0))
                                : value),
                "1"));
    }

    @Override
    public Optional<String> write(Location location, Object value, WriteCondition condition) {
        assertThat(ROOT.contains(location)).isFalse();
        charge(1, false);
        writes++;
        carry(value);
        state.put(location, value instanceof List<?> list ? List.copyOf(list) : value);
        if (location.name().equals("report.json")) {
            state.remove(location.parent().resolve("tasks.json"));
        }
        return Optional.of("1");
    }

    Object stored(Location location) {
        return state.get(location);
    }

    @Override
    public Optional<String> put(Location location, ObjectBody body, WriteCondition condition, Encryption encryption) {
        throw new AssertionError("Planning put " + location);
    }

    @Override
    public Optional<Download> open(Location location, String etag) {
        throw new AssertionError("Planning opened " + location);
    }

    @Override
    public Optional<ObjectAccess> access(Location location) {
        throw new AssertionError("Planning asked about " + location);
    }

    @Override
    public Optional<String> copy(ObjectVersion source, Location target, Encryption encryption, ObjectAccess access) {
        throw new AssertionError("Planning copied to " + target);
    }

    @Override
    public boolean delete(ObjectVersion version) {
        throw new AssertionError("Planning deleted " + version);
    }

    @Override
    public List<ObjectVersion> deleteAll(List<ObjectVersion> versions) {
        throw new AssertionError("Planning deleted " + versions);
    }

    private void charge(int count, boolean fannedOut) {
        requests += count;
        nanos += count * latency.toNanos() / (fannedOut ? requestsAtOnce : 1);
    }

    private void carry(Object value) {
        long bytes = value instanceof WaveReport report
                ? bytesOf(report.folders())
                : value instanceof List<?> list ? bytesOf(list) : bytesOf(List.of(value));
        largestObject = Math.max(largestObject, bytes);
        nanos += bytes * 1_000_000_000L / BYTES_A_SECOND;
    }

    private static long bytesOf(List<?> alike) {
        return alike.isEmpty() ? 0 : (long) alike.size() * Json.MAPPER.writeValueAsBytes(alike.get(0)).length;
    }

    private static Stream<String> upTo(int last) {
        return IntStream.rangeClosed(1, last).mapToObj(number -> (number < 10 ? "0" : "") + number);
    }

    private static Listing folders(Location parent, Stream<String> names) {
        return new Listing(
                List.of(), names.map(name -> parent.resolve(name + "/")).toList(), null);
    }
}
