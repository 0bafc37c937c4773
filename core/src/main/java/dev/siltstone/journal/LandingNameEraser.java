package dev.siltstone.journal;

import dev.siltstone.lake.FileNames;
import dev.siltstone.plan.MergeHints;
import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import dev.siltstone.store.WriteCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Takes the names of landing files out of the journals that have no backup, since a name may hold a message key. It is
 * the only change that a closed journal ever gets.
 */
public final class LandingNameEraser {
    private static final String ERASED = "erased-";

    /** The properties of a journal that hold a file's name. */
    private static final Set<String> NAMES = Set.of("name", "source", "follower", "overwritten");

    private final ObjectStore store;
    private final List<Batch> oldestFirst;
    private final Set<Location> archives;

    private LandingNameEraser(ObjectStore store, List<Batch> oldestFirst, Set<Location> archives) {
        this.store = store;
        this.oldestFirst = oldestFirst;
        this.archives = archives;
    }

    /** In all the journals of one of a target's folders. */
    public static void erase(ObjectStore store, StatePaths state, Location folder) {
        JournalReader journals = new JournalReader(store, state.location());
        // A restore that is not among the journals must have begun after these backups were found to be gone.
        List<StoredObject> archives = store.files(state.backups(folder));
        List<Batch> batches =
                journals.of(folder).stream().sorted().map(journals::require).toList();
        Set<Location> present =
                archives.stream().map(StoredObject::location).collect(Collectors.toCollection(HashSet::new));
        // A roll-up may have run from start to end between the two listings.
        store.files(state.backups(folder)).forEach(archive -> present.add(archive.location()));
        new LandingNameEraser(store, batches, present).eraseAll();
    }

    /** Whether it is a roll-up, or the restore of one. */
    public static boolean appliesTo(Batch batch) {
        return batch.intent().isLanding(landingOf(batch));
    }

    /** Gives the files that were left alone their names again, by their ETags. */
    public static MergeHints withNames(MergeHints hints, List<StoredObject> files) {
        Map<String, List<StoredObject>> byEtag = files.stream().collect(Collectors.groupingBy(StoredObject::etag));
        Map<String, MergeHints.LeftAlone> named = new LinkedHashMap<>();
        for (MergeHints.LeftAlone left : hints.leftAlone()) {
            if (left.name().startsWith(ERASED)) {
                byEtag.getOrDefault(left.etag(), List.of())
                        .forEach(file -> named.putIfAbsent(
                                file.name(),
                                new MergeHints.LeftAlone(
                                        file.name(), left.etag(), left.reason(), left.why(), left.until())));
            } else {
                named.put(left.name(), left);
            }
        }
        return new MergeHints(hints.settings(), hints.boundaries(), List.copyOf(named.values()), hints.reusedNames());
    }

    /** Oldest first: a batch that could not delete a file must not name it for longer than the one that then did. */
    private void eraseAll() {
        Set<Location> needed = partlyRolledUp();
        for (Batch batch : oldestFirst) {
            if (appliesTo(batch) && batch.journal().isClosed() && !hasBackup(batch)) {
                Journal erased = erased(batch, needed);
                if (!erased.equals(batch.journal())
                        && store.write(batch.location(), erased, new WriteCondition.Matches(batch.etag()))
                                .isEmpty()) {
                    // Another run is doing the same.
                    return;
                }
            }
        }
    }

    /** A restore names the files of the batch that it undoes. */
    private boolean hasBackup(Batch batch) {
        String rollup = Objects.requireNonNullElse(batch.intent().restores(), batch.id());
        return archives.contains(batch.state().archive(batch.intent().journalFolder(), rollup));
    }

    /**
     * The landing files whose first lines are in the target already. The next roll-up finds them by name to skip those
     * lines, and must again if it is undone.
     */
    private Set<Location> partlyRolledUp() {
        Set<String> undone = restoredBy(restore -> restore.phase() != BatchPhase.ABANDONED);
        Set<String> halfUndone = restoredBy(restore -> restore.phase() != BatchPhase.DONE
                && (restore.journal().reachedFolder() || !restore.phase().isFinal()));
        Set<Location> waiting = new HashSet<>();
        Set<Location> besideBackup = new HashSet<>();
        for (Batch batch : oldestFirst) {
            if (batch.phase() == BatchPhase.DONE && !batch.intent().undoesAnother()) {
                Location source = batch.intent().source();
                List<String> inputs =
                        batch.contents().inputs().stream().map(InputFile::name).toList();
                if (batch.journal().isClosed() && !hasBackup(batch) && !undone.contains(batch.id())) {
                    inputs.forEach(name -> waiting.remove(source.resolve(name)));
                }
                (halfUndone.contains(batch.id()) ? inputs : batch.contents().overwritten())
                        .forEach(name -> (hasBackup(batch) ? besideBackup : waiting).add(source.resolve(name)));
            }
        }
        waiting.addAll(besideBackup);
        return waiting;
    }

    private Set<String> restoredBy(Predicate<Batch> restore) {
        return oldestFirst.stream()
                .filter(restore)
                .map(batch -> batch.intent().restores())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private static Journal erased(Batch batch, Set<Location> needed) {
        Map<String, String> erased = new HashMap<>();
        List<String> names = landingNames(batch).distinct().toList();
        for (int index = 0; index < names.size(); index++) {
            String name = names.get(index);
            if (!needed.contains(landingOf(batch).resolve(name))) {
                String blank = ERASED + batch.id() + "-" + (index + 1);
                erased.put(name, blank);
                erased.put(FileNames.checksumFileOf(name), FileNames.checksumFileOf(blank));
            }
        }
        JsonNode journal = Json.MAPPER.valueToTree(batch.journal());
        for (String property : NAMES) {
            objectsWith(journal.path("contents"), property)
                    .forEach(object -> object.set(property, replace(object.path(property), erased)));
        }
        for (ObjectNode object : objectsWith(journal.path("trail"), "why")) {
            String why = object.path("why").asString("");
            // Where a name ends cannot be told, since it may have spaces.
            int file = why.indexOf(landingOf(batch).text());
            if (file >= 0) {
                object.put("why", why.substring(0, file) + landingOf(batch).text() + "*");
            }
        }
        return Json.MAPPER.treeToValue(journal, Journal.class);
    }

    private static List<ObjectNode> objectsWith(JsonNode tree, String property) {
        List<ObjectNode> found = new ArrayList<>();
        if (tree instanceof ObjectNode object && object.hasNonNull(property)) {
            found.add(object);
        }
        tree.forEach(child -> found.addAll(objectsWith(child, property)));
        return found;
    }

    private static JsonNode replace(JsonNode value, Map<String, String> erased) {
        if (value.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(value.valueStream()
                            .map(name -> replace(name, erased))
                            .toList());
        }
        return value.isString() ? StringNode.valueOf(erased.getOrDefault(value.asString(), value.asString())) : value;
    }

    private static Stream<String> landingNames(Batch batch) {
        BatchFiles files = batch.contents();
        if (batch.intent().undoesAnother()) {
            return files.outputs().stream().map(OutputFile::name);
        }
        return Stream.of(
                        files.inputs().stream().map(InputFile::name),
                        Stream.ofNullable(files.nextFile()),
                        Stream.ofNullable(files.hints())
                                .flatMap(hints -> hints.leftAlone().stream())
                                .map(MergeHints.LeftAlone::name))
                .flatMap(names -> names);
    }

    private static Location landingOf(Batch batch) {
        return batch.intent().undoesAnother()
                ? batch.intent().destination()
                : batch.intent().source();
    }
}
