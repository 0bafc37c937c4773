package dev.siltstone.store;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Objects and subfolders, each in name order.
 *
 * @param next the token of the following page, if this is a page and not the last
 */
public record Listing(
        List<StoredObject> objects,
        List<Location> folders,
        @Nullable String next) {
    private static final String AFTER = "after:";

    /** A token that begins after the file of this name. Below {@link Depth#CHILDREN} only a remote store takes it, and the name may be a path. */
    public static String after(String name) {
        return AFTER + name;
    }

    /** Such a token that begins at a name, or a few files before it. Absent if that is the beginning. */
    public static @Nullable String from(String name) {
        int shorter = name.offsetByCodePoints(name.length(), -1);
        return shorter == 0 ? null : after(name.substring(0, shorter));
    }

    /** Such a token that passes over the names with this start. Empty unless it leads beyond a name that was listed. */
    public static Optional<String> afterAll(String start, String listed) {
        return Optional.of(start + '\uFFFD')
                .filter(name -> Location.NAME_ORDER.compare(name, listed) > 0)
                .map(Listing::after);
    }

    /** The name in such a token. Empty for a store's own. */
    public static Optional<String> nameIn(@Nullable String token) {
        return Optional.ofNullable(token)
                .filter(text -> text.startsWith(AFTER))
                .map(text -> text.substring(AFTER.length()));
    }

    /** Whether nothing at all starts with the prefix. A page may be blank and yet not the last. */
    public boolean isEmpty() {
        return objects.isEmpty() && folders.isEmpty() && next == null;
    }

    /** How far below the prefix a listing reaches. */
    public enum Depth {
        /** Up to the next slash: what lies deeper shows as a subfolder. */
        CHILDREN,
        /** Every object, and no subfolders. */
        ALL,
        /** Every object, and those subfolders at any depth that would exist without their objects. */
        TREE
    }
}
