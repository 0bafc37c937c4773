package dev.siltstone.store.local;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.siltstone.store.Listing;
import dev.siltstone.store.Location;
import dev.siltstone.store.StoredObject;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists local folders as S3 lists keys. Symbolic links are followed, except those that lead nowhere or in a circle. */
final class LocalListing {
    /**
     * A little more than a batch. Each page reads all of the folder's names, so each is twice as long as the last, but only
     * its own files are looked at, which is most of the cost.
     */
    private static final int FIRST_PAGE = 21_000;

    private final List<StoredObject> objects = new ArrayList<>();
    private final List<Location> folders = new ArrayList<>();
    private final Listing.Depth depth;

    private LocalListing(Listing.Depth depth) {
        this.depth = depth;
    }

    /** A token is how many names the next page takes, a slash, and the last name before it. */
    static Listing of(Location prefix, Listing.Depth depth, @Nullable String token) throws IOException {
        Location folder = prefix.text().endsWith("/") ? prefix : prefix.parent();
        boolean isFirst = token == null || Listing.nameIn(token).isPresent();
        int size = isFirst ? FIRST_PAGE : Integer.parseInt(requireNonNull(token), 0, token.indexOf('/'), 10);
        String after = isFirst
                ? Listing.nameIn(token).orElse("")
                : requireNonNull(token).substring(token.indexOf('/') + 1);
        List<String> names = namesIn(folder, folder.relativize(prefix), after);
        boolean isLast = depth != Listing.Depth.CHILDREN || names.size() <= size;

        LocalListing listing = new LocalListing(depth);
        listing.scan(folder, isLast ? names : names.subList(0, size));
        listing.objects.sort(Comparator.comparing(StoredObject::location));
        Collections.sort(listing.folders);
        return new Listing(listing.objects, listing.folders, isLast ? null : 2 * size + "/" + names.get(size - 1));
    }

    private static List<String> namesIn(Location folder, String start, String after) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder.path())) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (name.startsWith(start)
                        && Location.NAME_ORDER.compare(name, after) > 0
                        && !TemporaryFiles.isTemporary(name)) {
                    requireDecoded(folder, entry, name);
                    names.add(name);
                }
            }
        } catch (NoSuchFileException e) {
            return List.of();
        }
        names.sort(Location.NAME_ORDER);
        return names;
    }

    private void scan(Location folder, List<String> names) throws IOException {
        for (String name : names) {
            Map<String, Object> attributes = attributesOf(folder.resolve(name).path());
            FileVersion.from(attributes)
                    .ifPresent(file -> objects.add(
                            new StoredObject(folder.resolve(name), file.size(), file.etag(), file.modified(), false)));
            if (Boolean.TRUE.equals(attributes.get("isDirectory"))) {
                Location subfolder = folder.resolve(name + "/");
                if (depth != Listing.Depth.ALL) {
                    folders.add(subfolder);
                }
                if (depth != Listing.Depth.CHILDREN) {
                    scan(subfolder, namesIn(subfolder, "", ""));
                }
            }
        }
    }

    /** Empty for what is not to be listed. */
    private static Map<String, Object> attributesOf(Path entry) throws IOException {
        try {
            Map<String, Object> attributes = Files.readAttributes(entry, FileVersion.ATTRIBUTES, NOFOLLOW_LINKS);
            return Boolean.TRUE.equals(attributes.get("isSymbolicLink")) ? follow(entry) : attributes;
        } catch (NoSuchFileException e) {
            return Map.of();
        }
    }

    private static Map<String, Object> follow(Path link) throws IOException {
        try {
            Path destination = link.toRealPath();
            for (Path above = link.getParent(); above != null; above = above.getParent()) {
                if (above.toRealPath().startsWith(destination)) {
                    return Map.of();
                }
            }
            return Files.readAttributes(destination, FileVersion.ATTRIBUTES);
        } catch (AccessDeniedException e) {
            throw e;
        } catch (FileSystemException e) {
            return Map.of();
        }
    }

    /** The JVM replaces bytes that it cannot decode, and the resulting text would name another file or none. */
    private static void requireDecoded(Location folder, Path entry, String name) {
        if (!entry.resolveSibling(name).equals(entry)) {
            throw new InvalidPathException(folder + name, "undecodable");
        }
    }
}
