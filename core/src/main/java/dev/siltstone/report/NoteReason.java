package dev.siltstone.report;

import dev.siltstone.format.RejectionReason;

/** What a note is about: mostly why a file, folder or table was not merged. */
public enum NoteReason {
    FULL_LOAD(false),
    HIDDEN(false),
    ZERO_BYTE(false),
    ARCHIVED(false),
    TOO_YOUNG(false),
    LARGE_ENOUGH(false),
    /** Clustered by keys that are not the table's now. */
    OTHER_KEYS(false),
    /** Merged with order columns, which the table's settings do not ask for now. */
    HAS_ORDER_COLUMNS(false),
    /** Kept apart from a neighbour, because a query tells their changes to one row apart by the files' names. */
    TIED(false),
    /** Merged in a folder with no date, so that it belongs in no one date folder. */
    SEVERAL_DAYS(false),
    /** Under Object Lock, or protected in another way that a merged file could not keep. */
    PROTECTED(false),
    /** A symbolic link, or a file that one leads to. */
    LINKED(false),
    /** An exclusion that matches no table or folder. */
    UNMATCHED_EXCLUSION(false),
    CSV(false),
    NOT_PARQUET(false),
    ENCRYPTED(false),
    /** Valid Parquet that cannot be written back exactly, or that is past a limit. */
    UNSUPPORTED(false),
    /** A DMS control or validation table, or an Iceberg, Delta or Hudi table. */
    NOT_A_PLAIN_TABLE(false),
    /** A table of the catalog. */
    OUTSIDE_ROOT(false),
    /** A table that only its folder or its journals show. */
    NOT_IN_CATALOG(false),
    NO_DATE_FOLDERS(false),
    /** A live run holds the folder's lock. */
    BUSY(false),
    /** A person restored the folder, so only a person has it merged again. */
    RESTORED(false),
    /** A restore found an original's name taken by a later file. */
    WRITTEN_AGAIN(false),
    /** The lake has journals under a path that it had earlier. */
    MOVED(false),
    /** Another state location has journals of the lake too. */
    OTHER_STATE(false),
    /** Versioning keeps what is deleted. */
    STILL_BILLED(false),
    /** Values that did not fit their columns, and that a roll-up kept in its rescue column. */
    RESCUED(false),
    /** A roll-up changed a column's type, or gave a field a column that its name would not suggest. */
    COLUMN_CHANGED(false),
    /** A guard, or what the catalog swap needs, kept the run from writing to a table or folder. */
    REFUSED(true),
    DAMAGED(true),
    /** Lines that a roll-up could not use, and set aside. */
    REJECTED_LINES(true),
    /** An input was replaced after the swap's last check. */
    OVERWRITTEN(true),
    /** A file has the name of one that was merged, and other rows. */
    NAME_REUSED(true),
    /** A copy holds rows that its source no longer has. */
    SOURCE_GONE(true),
    /** Work that is left because the command was told to stop. */
    INTERRUPTED(true),
    FAILED(true);

    private final boolean needsAttention;

    NoteReason(boolean needsAttention) {
        this.needsAttention = needsAttention;
    }

    public static NoteReason of(RejectionReason reason) {
        return valueOf(reason.name());
    }

    /** Whether it fails the run. */
    public boolean needsAttention() {
        return needsAttention;
    }
}
