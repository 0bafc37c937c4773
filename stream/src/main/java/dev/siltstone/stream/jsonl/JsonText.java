package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.format.Bytes;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.JsonRecyclerPools;

/** Parses, quotes and minifies JSON text without changing how its values are spelled. */
final class JsonText {
    /** The line limit already bounds numbers and names. Only UTF-8 is accepted. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            // Each line has a parser, so threads would contend for a shared pool of buffers.
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(JsonLimits.DEPTH)
                    .maxNumberLength(JsonLimits.LINE_BYTES)
                    .maxNameLength(JsonLimits.LINE_BYTES)
                    .build())
            .build();

    private JsonText() {}

    static JsonParser parser(String json) {
        return FACTORY.createParser(ObjectReadContext.empty(), json.toCharArray());
    }

    static JsonParser parser(Reader json) {
        return FACTORY.createParser(ObjectReadContext.empty(), json);
    }

    static JsonParser parser(byte[] json) {
        return FACTORY.createParser(ObjectReadContext.empty(), json);
    }

    /** Null unless the bytes are UTF-8. */
    static @Nullable String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    /** Jackson lets overlong forms and encoded surrogates through. */
    static boolean isUtf8(byte[] bytes) {
        long allBits = 0;
        int at = 0;
        for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            allBits |= Bytes.longAt(bytes, at);
        }
        for (; at < bytes.length; at++) {
            allBits |= bytes[at];
        }
        return (allBits & 0x8080808080808080L) == 0 || decode(bytes) != null;
    }

    static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }

    /** Turns NaN and the infinities in minified JSON into strings. */
    static String quoteNotFinite(String json) {
        if (!json.contains("NaN") && !json.contains("Infinity") && !json.contains("INF")) {
            return json;
        }
        StringBuilder strict = new StringBuilder();
        int copied = 0;
        try (JsonParser parser = parser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_NUMBER_FLOAT && parser.isNaN()) {
                    int end = (int) parser.currentLocation().getCharOffset();
                    String number = parser.getString();
                    strict.append(json, copied, end - number.length()).append(quote(number));
                    copied = end;
                }
            }
        }
        return strict.append(json, copied, json.length()).toString();
    }

    /** Removes the white space between the tokens of valid JSON. */
    static String minify(String json) {
        StringBuilder kept = new StringBuilder(json.length());
        boolean quoted = false;
        boolean escaped = false;
        for (int at = 0; at < json.length(); at++) {
            char next = json.charAt(at);
            if (quoted || next > ' ') {
                kept.append(next);
            }
            quoted ^= next == '"' && !escaped;
            escaped = next == '\\' && !escaped;
        }
        return kept.toString();
    }
}
