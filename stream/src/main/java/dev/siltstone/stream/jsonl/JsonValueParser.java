package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Copies a Jackson parser's current value into a buffer. Each method returns the value's {@link JsonTypes} flags. */
final class JsonValueParser {
    private JsonValueParser() {}

    /** The caller flattens objects, so an object here is empty and has been read to its end. */
    static int addField(JsonParser parser, JsonToken token, byte[] line, JsonValueBuffer values) {
        if (token == JsonToken.START_OBJECT) {
            values.addJson("{}");
            return JsonTypes.EMPTY_OBJECT;
        }
        return token == JsonToken.START_ARRAY ? addList(parser, line, values) : addScalar(parser, token, values);
    }

    private static int addList(JsonParser parser, byte[] line, JsonValueBuffer values) {
        values.addTag(JsonValueBuffer.LIST);
        int types = 0;
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            if (token == JsonToken.VALUE_NULL) {
                values.addTag(JsonValueBuffer.NULL_ELEMENT);
            } else if (token.isStructStart()) {
                int start = (int) parser.currentTokenLocation().getByteOffset();
                int end = (int) parser.skipChildren().currentLocation().getByteOffset();
                values.addJson(JsonText.quoteNotFinite(JsonText.minify(new String(line, start, end - start, UTF_8))));
                types |= JsonTypes.OTHER;
            } else {
                types |= addScalar(parser, token, values);
            }
        }
        values.addTag(JsonValueBuffer.END_OF_LIST);
        return JsonTypes.listOf(types);
    }

    private static int addScalar(JsonParser parser, JsonToken token, JsonValueBuffer values) {
        if (token.isBoolean()) {
            values.addTag(token == JsonToken.VALUE_TRUE ? JsonValueBuffer.TRUE : JsonValueBuffer.FALSE);
            return JsonTypes.BOOLEAN;
        }
        char[] chars = parser.getStringCharacters();
        if (token == JsonToken.VALUE_STRING) {
            values.addString(chars, parser.getStringOffset(), parser.getStringLength());
            return JsonTypes.STRING;
        }
        return JsonNumbers.add(chars, parser.getStringOffset(), parser.getStringLength(), values);
    }
}
