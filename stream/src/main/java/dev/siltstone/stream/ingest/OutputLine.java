package dev.siltstone.stream.ingest;

import dev.siltstone.store.Location;
import dev.siltstone.stream.jsonl.FlatMessage;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A line that ingest will append to a landing or rejects file.
 *
 * @param filePrefix the start of the file's name, which comes from the message key
 * @param text a JSON object, with no newline
 * @param id a unique id, also the text's last field; null if the input is never delivered twice
 */
record OutputLine(
        Location folder,
        String filePrefix,
        String text,
        Instant arrival,
        @Nullable String id) {
    private static final Pattern ID = Pattern.compile("\"" + FlatMessage.RECORD_ID + "\":\"(\\w+)\"}\n");

    static Set<String> idsIn(String lines) {
        return ID.matcher(lines).results().map(found -> found.group(1)).collect(Collectors.toSet());
    }

    /** Includes the newline. */
    int sizeInBytes() {
        return utf8Length(text) + 1;
    }

    /** Counts without making a copy. */
    static int utf8Length(String text) {
        int bytes = text.length();
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next >= 0x80) {
                bytes += next < 0x800 || Character.isSurrogate(next) ? 1 : 2;
            }
        }
        return bytes;
    }
}
