package dev.siltstone.stream.jsonl;

/** Follows the nesting of text that a JSON parser has refused. A string ends with its line at the latest. */
final class BracketCounter {
    private long objects;
    private long arrays;
    private boolean quoted;
    private boolean escaped;
    private int last;

    void add(int next) {
        if (InputWindow.isLineEnd(next)) {
            quoted = false;
            escaped = false;
        } else if (quoted) {
            quoted = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if (!InputWindow.isSpace(next)) {
            last = next;
            quoted = next == '"';
            objects += next == '{' ? 1 : next == '}' ? -1 : 0;
            arrays += next == '[' ? 1 : next == ']' ? -1 : 0;
        }
    }

    boolean isClosed() {
        return objects == 0 && arrays == 0 && !quoted;
    }

    boolean isInArray() {
        return arrays > 0;
    }

    boolean endsWithBrace() {
        return last == '}';
    }

    /** Whether an inner value could come next. */
    boolean expectsValue() {
        return last == '[' || last == ',' || last == ':';
    }
}
