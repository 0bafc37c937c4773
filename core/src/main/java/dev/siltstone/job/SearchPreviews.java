package dev.siltstone.job;

import dev.siltstone.batch.FolderPlan;
import dev.siltstone.batch.JobPreview;
import dev.siltstone.batch.JobSpec;
import dev.siltstone.journal.StatePaths;
import dev.siltstone.lake.FlatListing;
import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Previews one table's compactions from the listings that the search for them makes anyway. A finished folder is then
 * not listed again, and one that has never had a batch is next listed under its lock. No listing is kept.
 */
final class SearchPreviews implements Consumer<Listing> {
    private final ObjectStore store;
    private final JobPreview preview;
    private final Instant now;
    private final Function<Location, Optional<JobSpec>> specOf;
    private final Map<Location, FolderPlan> plans = new ConcurrentHashMap<>();

    /** @param specOf gives a date folder's job, since only such a folder's listing is sure to be whole */
    SearchPreviews(ObjectStore store, Instant now, Function<Location, Optional<JobSpec>> specOf) {
        this.store = store;
        this.preview = new JobPreview(store, Optional.empty(), null);
        this.now = now;
        this.specOf = specOf;
    }

    /** Takes in a folder's listing, on any thread. */
    @Override
    public void accept(Listing listing) {
        listing.objects().stream()
                .findFirst()
                .flatMap(file -> specOf.apply(file.location().parent()))
                .flatMap(spec -> preview.ofListing(new Job.Compact(spec, null), now, listing.objects()))
                .ifPresent(plan -> plans.put(plan.folder().location(), plan));
    }

    /** The previews that hold, by folder. One with work holds only if no journal can overrule it. */
    Map<Location, FolderPlan> confirmed(Location table, Optional<Location> state) {
        state.map(StatePaths::new).ifPresent(paths -> dropWithJournals(table, paths));
        return plans;
    }

    private void dropWithJournals(Location table, StatePaths state) {
        Deque<Location> waiting = new ArrayDeque<>(plans.values().stream()
                .filter(FolderPlan::hasWork)
                .map(plan -> plan.folder().location())
                .sorted(Comparator.comparing(state::journals))
                .toList());
        while (!waiting.isEmpty()) {
            Location first = waiting.element();
            Optional<FlatListing> page = FlatListing.from(store, state.journals(table), state.journals(first));
            if (page.isEmpty()) {
                waiting.forEach(plans::remove);
                return;
            }
            do {
                Location folder = waiting.remove();
                Location journals = state.journals(folder);
                if (!page.get().covers(journals)
                        || !page.get().childrenOf(journals).objects().isEmpty()) {
                    plans.remove(folder);
                }
            } while (!waiting.isEmpty() && page.get().covers(state.journals(waiting.element())));
        }
    }
}
