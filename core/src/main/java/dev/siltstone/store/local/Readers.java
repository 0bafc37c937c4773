package dev.siltstone.store.local;

import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Who may use a new file or folder at most. The umask, or else the folder's default ACL, narrows it further. */
enum Readers {
    OWNER("rwx------"),
    GROUP("rwxrwx---"),
    ANYONE("rwxrwxrwx");

    private final String mode;

    Readers(String mode) {
        this.mode = mode;
    }

    FileAttribute<?> ofFile() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode.replace('x', '-')));
    }

    FileAttribute<?> ofFolder() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
    }
}
