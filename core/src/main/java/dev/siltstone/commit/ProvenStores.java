package dev.siltstone.commit;

import dev.siltstone.store.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The buckets that have proved to honour every condition. That depends on the server and not on the folder, so a process
 * asks once. A bucket that fails a proof is asked again by each batch.
 */
public final class ProvenStores {
    private final Set<List<String>> proven = ConcurrentHashMap.newKeySet();

    /** Gives the place that fails the proof. The proof is not run if these places' buckets have passed it before. */
    Optional<Location> faultOf(List<Location> places, Supplier<Optional<Location>> proof) {
        List<String> buckets = places.stream()
                .map(place -> place.isRemote() ? place.bucket() : "")
                .toList();
        if (proven.contains(buckets)) {
            return Optional.empty();
        }
        synchronized (this) {
            Optional<Location> fault = proven.contains(buckets) ? Optional.empty() : proof.get();
            if (fault.isEmpty()) {
                proven.add(buckets);
            }
            return fault;
        }
    }
}
