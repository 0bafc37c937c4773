package dev.siltstone.stream.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siltstone.store.Json;
import dev.siltstone.store.Location;
import dev.siltstone.store.ObjectStore;
import dev.siltstone.stream.jsonl.BadLineException;
import dev.siltstone.stream.jsonl.EventTimeParser;
import dev.siltstone.stream.jsonl.FlatMessage;
import dev.siltstone.stream.jsonl.InputLine;
import dev.siltstone.stream.jsonl.JsonLimits;
import dev.siltstone.stream.jsonl.LineReader;
import dev.siltstone.stream.jsonl.MessageReader;
import dev.siltstone.stream.jsonl.RejectedLine;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Flattens each message and chooses its file, or rejects it. Deterministic, so that a retry gives the same lines. */
final class MessageRouter {
    private static final DateTimeFormatter REJECT_FOLDERS = DateTimeFormatter.ofPattern("uuuu/MM/dd/", Locale.ROOT);

    /** @param reject null for a message */
    record RoutedLine(OutputLine output, @Nullable RejectedLine reject) {}

    private final RoutingConfig route;
    private final StoredFlatNames flatNames;
    private final NamedField keyField;
    private final @Nullable NamedField timeField;
    private final DateTimeFormatter dateFolders;

    MessageRouter(ObjectStore store, RoutingConfig route) {
        this.route = route;
        this.flatNames = new StoredFlatNames(store, route.landing());
        this.keyField = new NamedField("key", route.keyField());
        this.timeField = route.timeField() == null ? null : new NamedField("time", route.timeField());
        this.dateFolders =
                DateTimeFormatter.ofPattern(route.dateLayout(), Locale.ROOT).withZone(route.zone());
    }

    List<RoutedLine> routeLine(ReceivedInput input) {
        try {
            byte[] bytes = input.line().requireWhole();
            return route.base64()
                    ? routePayload(input, decodeBase64(bytes), true)
                    : List.of(routeMessage(input, bytes));
        } catch (BadLineException bad) {
            return input.line().unparsed()
                    ? routeEach(input, MessageReader.split(input.line()), false)
                    : List.of(routeReject(input, bad));
        }
    }

    List<RoutedLine> routeRecord(ReceivedInput input) {
        byte[] bytes = input.line().bytes();
        return route.base64()
                ? linesOf(bytes).stream()
                        .flatMap(line -> routeLine(input.withInnerLine(line, 0)).stream())
                        .toList()
                : routePayload(input, bytes, false);
    }

    /**
     * A payload is most often one message. With no valid message, it is one reject.
     */
    private List<RoutedLine> routePayload(ReceivedInput input, byte[] bytes, boolean decoded) {
        try {
            return List.of(routeMessage(input, bytes));
        } catch (BadLineException bad) {
            if (KplDeaggregator.hasMagic(bytes)) {
                return List.of(routeReject(input, bad));
            }
            List<RoutedLine> routed = routeEach(input, MessageReader.split(new InputLine(1, 0, bytes)), decoded);
            List<RejectedLine> rejects = routed.stream()
                    .flatMap(line -> Stream.ofNullable(line.reject()))
                    .toList();
            return routed.isEmpty() || rejects.size() < routed.size()
                    ? routed
                    : List.of(routeReject(
                            input, new BadLineException(rejects.get(0).reason())));
        }
    }

    private List<RoutedLine> routeEach(ReceivedInput input, List<InputLine> messages, boolean decoded) {
        List<RoutedLine> routed = new ArrayList<>();
        long line = 0;
        for (InputLine message : messages) {
            ReceivedInput inner = input.withInnerLine(message, message.number() > line ? 0 : routed.size());
            line = Math.max(line, message.number());
            try {
                routed.add(routeMessage(inner, message.requireWhole()));
            } catch (BadLineException bad) {
                routed.add(
                        routeReject(decoded ? inner.withLineNumber(input.line().number()) : inner, bad));
            }
        }
        return routed;
    }

    private RoutedLine routeMessage(ReceivedInput input, byte[] bytes) {
        FlatMessage message = FlatMessage.flatten(bytes);
        String filePrefix = LandingFileName.prefixOf(keyField.textIn(message));
        Instant time = timeField == null ? input.arrival() : eventTime(message, timeField);
        String id = input.id();
        String text = message.line(flatNames.including(message.fields())::nameOf, id);
        if (OutputLine.utf8Length(text) + (id == null ? RollingFileAppender.NONCE_BYTES : 0) > JsonLimits.LINE_BYTES) {
            throw new BadLineException("it is too long when flattened");
        }
        return new RoutedLine(
                new OutputLine(
                        route.landing().resolve(dateFolders.format(time)), filePrefix, text, input.arrival(), id),
                null);
    }

    private RoutedLine routeReject(ReceivedInput input, BadLineException bad) {
        RejectedLine reject = RejectedLine.of(input.origin(), input.line(), bad.reason());
        ObjectNode json = Json.MAPPER.valueToTree(reject);
        String id = input.id();
        String text = (id == null ? json : json.put(FlatMessage.RECORD_ID, id)).toString();
        Location folder = route.rejectsFolder()
                .resolve(REJECT_FOLDERS.format(input.arrival().atZone(route.zone())));
        return new RoutedLine(new OutputLine(folder, "rejects", text, input.arrival(), id), reject);
    }

    /** A roll-up recognises date folders only for the years 1900 to 2099. */
    private Instant eventTime(FlatMessage message, NamedField field) {
        String name = field.name();
        Instant time = EventTimeParser.parse(field.textIn(message), route.zone())
                .orElseThrow(() -> new BadLineException("its time '" + name + "' is neither ISO 8601 nor an epoch"));
        int year = time.atZone(route.zone()).getYear();
        if (year < 1900 || year > 2099) {
            throw new BadLineException("its time '" + name + "' is not in the years 1900 to 2099");
        }
        return time;
    }

    private static byte[] decodeBase64(byte[] line) {
        try {
            return Base64.getDecoder()
                    .decode(new String(line, UTF_8).strip().replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw new BadLineException("it is not base64");
        }
    }

    private static List<InputLine> linesOf(byte[] bytes) {
        List<InputLine> all = new ArrayList<>();
        LineReader reader = new LineReader(new ByteArrayInputStream(bytes));
        try {
            for (InputLine line; (line = reader.next()) != null; ) {
                all.add(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return all;
    }
}
