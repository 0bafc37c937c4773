package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * One JSON object as a list of fields, with no object inside another. Arrays and empty objects are kept, and values
 * keep their spelling.
 */
public final class FlatMessage {
    /** Ingest adds this field to recognise a Kinesis record that is delivered again. The roll-up drops it. */
    public static final String RECORD_ID = "_siltstone_record";

    private static final FieldPath RECORD_ID_FIELD = FieldPath.MESSAGE.child(RECORD_ID);

    private final byte[] json;
    private final List<FieldPath> fields = new ArrayList<>();

    /** Each as JSON. */
    private final List<String> values = new ArrayList<>();

    private final Map<FieldPath, Integer> occurrences = new HashMap<>();

    private FlatMessage(byte[] json) {
        this.json = json;
    }

    /** Throws {@link BadLineException} unless the bytes are one JSON object within the limits. It may span lines. */
    public static FlatMessage flatten(byte[] bytes) {
        if (bytes.length > JsonLimits.LINE_BYTES) {
            throw new BadLineException(InputLine.TOO_LONG);
        }
        if (!JsonText.isUtf8(bytes)) {
            throw new BadLineException("it is not UTF-8");
        }
        int bom = LineReader.bomLength(bytes, 0, bytes.length);
        FlatMessage message = new FlatMessage(bom > 0 ? Arrays.copyOfRange(bytes, bom, bytes.length) : bytes);
        try (JsonParser parser = JsonText.parser(message.json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new BadLineException("it is not a JSON object");
            }
            message.addObject(parser, FieldPath.MESSAGE, 0);
            if (parser.nextToken() != null) {
                throw new BadLineException("it has more than one JSON value");
            }
            return message;
        } catch (StreamConstraintsException e) {
            throw new BadLineException("it is nested more than " + JsonLimits.DEPTH + " deep");
        } catch (JacksonException e) {
            // Jackson's message quotes the line.
            throw new BadLineException("it is not valid JSON");
        }
    }

    /** In the message's order. No two are equal. */
    public List<FieldPath> fields() {
        return fields;
    }

    /** The field that a person means by a dotted or flat name. The exact spelling comes before any other. */
    public Optional<FieldPath> find(String name) {
        String flat = name.replace('.', '_');
        return first(field -> field.toString().equals(name))
                .or(() -> first(field -> field.flatName().equals(flat)))
                .or(() -> first(field -> field.flatName().equalsIgnoreCase(flat)))
                .or(() -> first(field -> field.flatName().equalsIgnoreCase(name)));
    }

    /** A string's content, or a number or boolean as written. Empty if the field is null, an array or {}. */
    public Optional<String> text(FieldPath field) {
        try (JsonParser parser = JsonText.parser(values.get(fields.indexOf(field)))) {
            JsonToken token = parser.nextToken();
            return token.isStructStart() || token == JsonToken.VALUE_NULL
                    ? Optional.empty()
                    : Optional.of(parser.getString());
        }
    }

    /**
     * The flat message, with no newline. Throws {@link BadLineException} if a name is too long.
     *
     * @param recordId goes last, in place of any that the message has
     */
    public String line(Function<FieldPath, String> names, @Nullable String recordId) {
        StringBuilder line = new StringBuilder(2 * json.length).append('{');
        for (int field = 0; field < fields.size(); field++) {
            if (recordId == null || !fields.get(field).equals(RECORD_ID_FIELD)) {
                append(line, names.apply(fields.get(field)), values.get(field));
            }
        }
        if (recordId != null) {
            append(line, RECORD_ID, JsonText.quote(recordId));
        }
        return line.append('}').toString();
    }

    private static void append(StringBuilder line, String name, String value) {
        checkNameLength(name.length());
        line.append(line.length() == 1 ? "\"" : ",\"");
        JsonStringEncoder.getInstance().quoteAsString(name, line);
        line.append("\":").append(value);
    }

    private Optional<FieldPath> first(Predicate<FieldPath> wanted) {
        return fields.stream().filter(wanted).min(FieldPath.PRIORITY);
    }

    /** Returns false if the object is empty. */
    private boolean addObject(JsonParser parser, FieldPath object, int prefixLength) {
        int before = fields.size();
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            int nameLength = prefixLength + key.length();
            checkNameLength(nameLength);
            FieldPath field = object.child(key);
            JsonToken token = parser.nextToken();
            if (token != JsonToken.START_OBJECT || !addObject(parser, field, nameLength + 1)) {
                add(field, valueAsJson(parser, token));
            }
        }
        return fields.size() > before;
    }

    private void add(FieldPath field, String value) {
        int occurrence = occurrences.merge(field, 1, Integer::sum);
        fields.add(occurrence == 1 ? field : field.repeated(occurrence));
        values.add(value);
        if (fields.size() - (occurrences.containsKey(RECORD_ID_FIELD) ? 1 : 0) > JsonLimits.COLUMNS) {
            throw new BadLineException("it has more than " + JsonLimits.COLUMNS + " fields");
        }
    }

    private String valueAsJson(JsonParser parser, JsonToken token) {
        if (token == JsonToken.START_OBJECT) {
            return "{}";
        }
        if (token != JsonToken.START_ARRAY && token != JsonToken.VALUE_STRING) {
            return parser.getString();
        }
        int start = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren().finishToken();
        String written = new String(json, start, (int) parser.currentLocation().getByteOffset() - start, UTF_8);
        return token == JsonToken.START_ARRAY ? JsonText.minify(written) : written;
    }

    private static void checkNameLength(int length) {
        if (length > JsonLimits.NAME_LENGTH) {
            throw new BadLineException("a field's name is longer than " + JsonLimits.NAME_LENGTH + " characters");
        }
    }
}
