package dev.siltstone.stream.jsonl;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Collectors;

/**
 * What tells a message's field from every other: its keys, exactly as they are spelled.
 *
 * @param pointer a JSON pointer. If a message has the field several times, each later one ends in {@code ~2} and its
 *     number, which no key's spelling can give.
 */
public record FieldPath(String pointer) {
    public static final FieldPath MESSAGE = new FieldPath("");

    /** Of fields whose flat names clash, the first keeps the name: the least nested, then the one in lower case. */
    public static final Comparator<FieldPath> PRIORITY = Comparator.comparingInt(FieldPath::depth)
            .thenComparing(FieldPath::joinedKeys, Comparator.reverseOrder())
            .thenComparingInt(path -> path.pointer.length())
            .thenComparing(FieldPath::pointer);

    public FieldPath child(String key) {
        return new FieldPath(pointer + "/" + key.replace("~", "~0").replace("/", "~1"));
    }

    /** This field, when a message has it for the second or a later time. */
    public FieldPath repeated(int occurrence) {
        return new FieldPath(pointer + "~2" + occurrence);
    }

    /** 1 for a field of the message itself. */
    public int depth() {
        return (int) pointer.chars().filter(next -> next == '/').count();
    }

    /** Its keys joined by underscores. Parquet readers refuse an empty name. */
    public String flatName() {
        String joined = joinedKeys();
        return joined.isEmpty() ? "_" : joined;
    }

    /** As a person writes it: {@code position.lat}. */
    @Override
    public String toString() {
        return join(".") + (pointer.contains("~2") ? " (repeated)" : "");
    }

    private String joinedKeys() {
        return join("_");
    }

    private String join(String separator) {
        int repeat = pointer.indexOf("~2");
        return Arrays.stream((repeat < 0 ? pointer : pointer.substring(0, repeat)).split("/", -1))
                .skip(1)
                .map(key -> key.replace("~1", "/").replace("~0", "~"))
                .collect(Collectors.joining(separator));
    }
}
