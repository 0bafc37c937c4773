package dev.siltstone.lake;

import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoreException;
import dev.siltstone.store.StoredObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One page of a listing without a delimiter. It shows hundreds of small folders whole, for the price of one. */
public final class FlatListing {
    private final Map<Location, List<StoredObject>> files = new HashMap<>();
    private final Map<Location, SortedSet<Location>> subfolders = new HashMap<>();
    private final Location top;
    private final Location first;
    private final Optional<Location> last;
    private final boolean isLastPage;

    private FlatListing(Location top, Location first, Listing page) {
        this.top = top;
        this.first = first;
        this.isLastPage = page.next() == null;
        this.last = Stream.concat(page.objects().stream().map(StoredObject::location), page.folders().stream())
                .max(Location::compareTo);
        for (StoredObject file : page.objects()) {
            files.computeIfAbsent(file.location().parent(), folder -> new ArrayList<>())
                    .add(file);
        }
        Stream.concat(files.keySet().stream(), page.folders().stream()).forEach(this::addToParents);
    }

    /**
     * The page that begins with a folder below the top one. A local tree has no pages, so there it is that folder alone.
     * Empty if the listing fails, as a policy on prefixes may make it.
     */
    public static Optional<FlatListing> from(ObjectStore store, Location top, Location first) {
        try {
            return Optional.of(
                    top.isRemote()
                            ? new FlatListing(
                                    top,
                                    first,
                                    store.page(top, Listing.Depth.TREE, Listing.after(top.relativize(first))))
                            : new FlatListing(first, first, store.page(first, Listing.Depth.TREE, null)));
        } catch (StoreException e) {
            // The caller lists each folder instead, and reports what fails there.
            return Optional.empty();
        }
    }

    /** Whether the page has all that lies below the folder. */
    public boolean covers(Location folder) {
        return top.contains(folder)
                && folder.compareTo(first) >= 0
                && (isLastPage
                        || last.filter(end -> end.compareTo(folder) > 0 && !folder.contains(end))
                                .isPresent());
    }

    /** What a listing of a covered folder's children would give. */
    public Listing childrenOf(Location folder) {
        return new Listing(
                files.getOrDefault(folder, List.of()),
                List.copyOf(subfolders.getOrDefault(folder, new TreeSet<>())),
                null);
    }

    private void addToParents(Location folder) {
        Location child = folder;
        while (!child.equals(top)
                && subfolders
                        .computeIfAbsent(child.parent(), parent -> new TreeSet<>())
                        .add(child)) {
            child = child.parent();
        }
    }
}
