package dev.siltstone.workflow;

import dev.siltstone.config.DateLayout;
import dev.siltstone.config.LakeConfig;
import dev.siltstone.config.TableConfig;
import dev.siltstone.job.compact.AutoCompactionTiers;
import dev.siltstone.lake.Table;
import dev.siltstone.report.Note;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Tells from one listing that a scheduled pass has nothing to do in a table. Most passes find most tables so, and the
 * search and the plan take six listings. It only ever passes a table over: one that may have work gets every check.
 */
final class IdleTableCheck {
    private static final String DMS_DAY = "uuuu/MM/dd/";

    private final ObjectStore store;
    private final LakeConfig config;
    private final Instant now;

    /** What needed attention in the pass before. Empty unless this is a scheduled pass, and that one has ended. */
    private final Optional<List<Note>> problems;

    IdleTableCheck(ObjectStore store, WorkflowRun run, RunScope scope) {
        this.store = store;
        this.config = scope.config();
        this.now = scope.now();
        this.problems = config.autoInterval()
                .filter(interval -> scope.input().isScheduledAuto())
                .flatMap(interval -> run.passBefore(store, now.minus(interval.multipliedBy(2))))
                .filter(pass -> store.read(pass.scope(), RunScope.class)
                        .filter(found -> found.value().input().isScheduledAuto())
                        .isPresent())
                .flatMap(pass -> store.read(pass.report(), RunSummarizer.Report.class))
                .map(report -> report.value().problems());
    }

    boolean isIdle(Table table) {
        // A problem is looked for in every pass, or its alarm would go off and on.
        boolean healthy = problems.filter(notes ->
                        notes.stream().noneMatch(note -> table.location().contains(note.object())))
                .isPresent();
        if (!healthy || config.mergesUndated(table.name())) {
            return false;
        }
        Listing today;
        try {
            today = store.page(expectedFolder(table), Listing.Depth.ALL, null);
        } catch (StoreException reportedByTheSearch) {
            return false;
        }
        TableConfig settings = config.forTable(table.name(), table.readByIndex(), true);
        // If there is nothing, the table may spell its dates another way.
        return !today.objects().isEmpty()
                && today.next() == null
                && today.objects().stream()
                        .collect(Collectors.groupingBy(file -> file.location().parent()))
                        .values()
                        .stream()
                        .allMatch(files -> AutoCompactionTiers.hasTooFew(files, settings, now));
    }

    /** Today's folder or, in an hourly layout, what all of today's folders start with. */
    private Location expectedFolder(Table table) {
        DateLayout layout = config.layoutOf(table.name());
        DateTimeFormatter format =
                DateTimeFormatter.ofPattern(layout.isGiven() ? layout.formatterPattern() : DMS_DAY, Locale.ROOT);
        LocalDate today = LocalDate.ofInstant(now, config.zoneOf(table.name()));
        String first = format.format(today.atTime(0, 0));
        int hour = Arrays.mismatch(
                first.toCharArray(), format.format(today.atTime(23, 0)).toCharArray());
        return table.location().resolve(hour < 0 ? first : first.substring(0, hour));
    }
}
