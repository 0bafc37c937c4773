package dev.siltstone.stream.jsonl;

import org.jspecify.annotations.Nullable;

/**
 * A message, a line or a stretch of damaged input, without the line end and byte order mark around it.
 *
 * @param number of the line on which it starts: from 1, counting blank lines too
 * @param part 0 if it is whole. Text longer than {@link JsonLimits#LINE_BYTES} is read in parts 1, 2 and so on, so
 *     that all of it can be written to the rejects in bounded memory.
 * @param damage why it must be rejected, if the reader found that out
 * @param unparsed whether it is a line that only looks like one message; see {@link MessageReader#split}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each line would cost more than parsing it.
public record InputLine(
        long number, int part, byte[] bytes, @Nullable String damage, boolean unparsed) {
    static final String TOO_LONG = "it is longer than " + (JsonLimits.LINE_BYTES >> 20) + " MiB";

    public InputLine(long number, int part, byte[] bytes) {
        this(number, part, bytes, part > 0 ? TOO_LONG : null, false);
    }

    /** Throws {@link BadLineException} if this is damaged, or only a part. */
    public byte[] requireWhole() {
        if (damage != null) {
            throw new BadLineException(damage);
        }
        return bytes;
    }
}
