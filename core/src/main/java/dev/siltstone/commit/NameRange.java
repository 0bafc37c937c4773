package dev.siltstone.commit;

import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.store.StoredObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The part of a folder that holds some known names, since the rest of it may be far larger. */
record NameRange(Location prefix, String first, String last) {
    /** Two of S3's pages. Splitting so few names would cost ten requests to save one round trip. */
    private static final int MAX_NAMES = 2000;

    /** One range, which takes the fewest requests. */
    static NameRange of(Location folder, List<String> names) {
        String last = Collections.max(names, Location.NAME_ORDER);
        String first = Collections.min(names, Location.NAME_ORDER);
        return new NameRange(folder.resolve(sharedStart(first, last)), first, last);
    }

    /**
     * Ranges of two pages at most. One listing's pages can only come in turn, while queries fail on the fence; these can be
     * listed side by side.
     */
    static List<NameRange> covering(Location folder, List<String> names) {
        NameRange whole = of(folder, names);
        String start = folder.relativize(whole.prefix);
        if (names.size() <= MAX_NAMES || names.contains(start)) {
            return List.of(whole);
        }
        return names.stream()
                .collect(Collectors.groupingBy(
                        name -> name.codePointAt(start.length()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(group -> covering(folder, group).stream())
                .toList();
    }

    /** The same names, in a listing whose last page goes on to the rest of the folder, and so perhaps to its lock. */
    NameRange withRestOfPage() {
        return new NameRange(prefix.text().endsWith("/") ? prefix : prefix.parent(), first, last);
    }

    List<StoredObject> list(ObjectStore store) {
        List<StoredObject> files = new ArrayList<>();
        String token = prefix.text().endsWith("/" + first) ? null : Listing.from(first);
        for (Iterator<Listing> pages = store.pages(prefix, token).iterator(); pages.hasNext(); ) {
            files.addAll(pages.next().objects());
            if (!files.isEmpty()
                    && Location.NAME_ORDER.compare(files.get(files.size() - 1).name(), last) >= 0) {
                break;
            }
        }
        return files;
    }

    private static String sharedStart(String first, String last) {
        String shared = StringUtils.getCommonPrefix(first, last);
        return !shared.isEmpty() && Character.isHighSurrogate(shared.charAt(shared.length() - 1))
                ? StringUtils.chop(shared)
                : shared;
    }
}
