package dev.siltstone.stream.jsonl;

/** Size limits for one JSON line. A line that exceeds any of them is rejected. */
public final class JsonLimits {
    /** Applies before and after flattening, and excludes the line terminator. */
    public static final int LINE_BYTES = 4 << 20;

    /** The nesting of objects and arrays, counting the message itself. */
    public static final int DEPTH = 64;

    /** Applies to one message, and to one output file. */
    public static final int COLUMNS = 1000;

    /** Characters in a flattened name. */
    public static final int NAME_LENGTH = 1000;

    /** The spellings of one column's field that a footer records. */
    static final int SPELLINGS = 8;

    /** Field names that are really data, such as ids, must not fill the heap before the column limit is applied. */
    static final int TRACKED_FIELDS = 20 * COLUMNS;

    private JsonLimits() {}
}
