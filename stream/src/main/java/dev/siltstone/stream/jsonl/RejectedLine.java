package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.MessageKeys;
import dev.siltstone.store.Json;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * A record of a rejects file, which is JSON Lines itself.
 *
 * @param origin the file or stream that the line came from
 * @param part set if the line was too long and takes several records
 * @param text the line, if it is UTF-8
 * @param base64 the line, if it is not
 */
public record RejectedLine(
        String origin,
        long line,
        @Nullable Integer part,
        String reason,
        @Nullable String text,
        @Nullable String base64) {

    public static RejectedLine of(String origin, InputLine line, String reason) {
        String text = JsonText.decode(line.bytes());
        return new RejectedLine(
                MessageKeys.mask(origin),
                line.number(),
                line.part() == 0 ? null : line.part(),
                reason,
                text,
                text == null ? Base64.getEncoder().encodeToString(line.bytes()) : null);
    }

    /** False for the later parts of a long line, which must not be counted again. */
    public boolean startsLine() {
        return part == null || part == 1;
    }

    /** Ends with a newline. */
    public byte[] toJsonLine() {
        return (Json.MAPPER.writeValueAsString(this) + "\n").getBytes(UTF_8);
    }
}
