package dev.siltstone.store.local;

import dev.siltstone.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the folders that are set up to share their new files: those with the setgid bit or an ACL. */
final class SharedFolders {
    private static final int SETGID = 02000;

    private final Map<Path, Boolean> known = new ConcurrentHashMap<>();

    /** A folder that is yet to be made inherits both from the nearest above it. */
    boolean isShared(Path folder) throws IOException {
        Boolean shared = known.get(folder);
        if (shared == null) {
            Path parent = folder.getParent();
            if (parent != null && !Files.exists(folder)) {
                return isShared(parent);
            }
            shared = ((Integer) Files.getAttribute(folder, "unix:mode") & SETGID) != 0 || hasAcl(folder);
            known.put(folder, shared);
        }
        return shared;
    }

    private static boolean hasAcl(Path folder) throws IOException {
        try {
            return !PosixAcls.among(List.of(folder)).isEmpty();
        } catch (StoreException cannotTell) {
            return false;
        }
    }
}
