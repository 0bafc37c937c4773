package dev.siltstone.stream.ingest;

import dev.siltstone.stream.jsonl.InputLine;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line or a Kinesis payload as it was received, with its origin and arrival time.
 *
 * @param streamPosition unique within a stream, and the same in a retry; null if the input is never delivered twice
 */
record ReceivedInput(
        String origin,
        InputLine line,
        Instant arrival,
        @Nullable String streamPosition) {
    /** @param index tells a message from earlier ones that start on the same line of the payload; 0 for the first */
    ReceivedInput withInnerLine(InputLine inner, int index) {
        return new ReceivedInput(
                origin,
                inner,
                arrival,
                streamPosition == null
                        ? null
                        : streamPosition + "/" + inner.number() + "." + inner.part() + (index == 0 ? "" : "." + index));
    }

    /** For a decoded line, which is reported under the number of its base64 line. */
    ReceivedInput withLineNumber(long number) {
        return new ReceivedInput(origin, new InputLine(number, line.part(), line.bytes()), arrival, streamPosition);
    }

    @Nullable
    String id() {
        return streamPosition == null ? null : LandingFileName.hash(streamPosition);
    }
}
