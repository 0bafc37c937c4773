package dev.siltstone.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** A fixed set of awkward messages and the table that they must give, written in ways that a seed chooses. */
public final class JsonFeed {
    /** In Hive's types. */
    public static final String COLUMNS = "n bigint, s string, s_2 string, a_b bigint, a_b_2 bigint, zip string,"
            + " amount bigint, price double, items array<string>, _rescued_data string";

    /** Gives {@link #rows} in DuckDB and in Trino. */
    public static final String SELECT =
            "SELECT n, s, s_2, a_b, a_b_2, zip, amount, price, items[2], _rescued_data FROM %s ORDER BY n";

    private static final List<Form> FORMS = List.of(Form.values());
    private static final int MESSAGES = 60;

    /** The first day has these: one with both fields of each clash, and enough of each column's usual kind. */
    private static final int USUAL_MESSAGES = 20;

    public enum Form {
        LINES,
        CRLF_WITH_BOMS,
        CR,
        CONCATENATED,
        INDENTED,
        UNINDENTED,
        ARRAY,
        INDENTED_ARRAY,
        MIXED
    }

    /** The path is spelled as {@code 2024/03/05/} is. */
    public record Day(String path, List<Integer> messages) {}

    /** In its fields, {@code ~} marks where an indenting writer starts a line. */
    private record Message(List<String> fields, List<Object> row) {}

    private final Random random;

    public JsonFeed(long seed) {
        random = new Random(seed);
    }

    public static List<String> rows() {
        return IntStream.range(0, MESSAGES)
                .mapToObj(n -> message(n).row().toString())
                .toList();
    }

    /** Deals the messages to four days, in the order in which to roll them up, which is not that of their dates. */
    public List<Day> days() {
        List<Day> days = new ArrayList<>();
        IntStream.rangeClosed(1, 4).forEach(day -> days.add(new Day("2024/03/0" + day + "/", new ArrayList<>())));
        Collections.shuffle(days, random);
        for (int n = 0; n < MESSAGES; n++) {
            days.get(n < USUAL_MESSAGES ? 0 : random.nextInt(days.size()))
                    .messages()
                    .add(n);
        }
        days.forEach(day -> Collections.shuffle(day.messages(), random));
        return days;
    }

    /** Plain, or gzip in two members that divide at any byte. */
    public byte[] file(Day day, Form form) {
        byte[] text = write(day.messages(), form).getBytes(UTF_8);
        if (random.nextBoolean()) {
            return text;
        }
        int cut = random.nextInt(text.length);
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (byte[] part : List.of(Arrays.copyOf(text, cut), Arrays.copyOfRange(text, cut, text.length))) {
            try (OutputStream member = new GZIPOutputStream(members)) {
                member.write(part);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return members.toByteArray();
    }

    private String write(List<Integer> messages, Form form) {
        return switch (form) {
            case LINES -> join(messages, "", "\n") + "\n";
            case CRLF_WITH_BOMS -> "\uFEFF" + join(messages, "", "\r\n\uFEFF");
            case CR -> join(messages, "", "\r");
            case CONCATENATED -> join(messages, "", "");
            case INDENTED -> join(messages, "\n  ", "\n");
            case UNINDENTED -> join(messages, "\n", "");
            case ARRAY -> "[" + join(messages, "", ",") + "]";
            case INDENTED_ARRAY -> "[\r\n" + join(messages, "\r\n\t", ",\r\n") + "\r\n]\r\n";
            case MIXED ->
                messages.stream()
                        .map(n -> write(List.of(n), FORMS.get(random.nextInt(FORMS.size()))))
                        .collect(joining());
        };
    }

    private String join(List<Integer> messages, String newLine, String separator) {
        return messages.stream()
                .map(n -> {
                    List<String> fields = new ArrayList<>(message(n).fields());
                    Collections.shuffle(fields, random);
                    return ("{~" + String.join(",~", fields) + newLine.replaceAll("[ \t]", "") + "}")
                            .replace("~", newLine)
                            .replace('\'', '"');
                })
                .collect(joining(separator));
    }

    private static Message message(int n) {
        boolean odd = n >= USUAL_MESSAGES;
        boolean lower = n == 0 || n % 2 == 1;
        boolean upper = n % 2 == 0;
        boolean rescued = odd && n % 7 == 0;
        String zip = odd && n % 5 == 0 ? "10002" : odd && n % 5 == 1 ? "true" : "'0" + n + "'";
        String price = n == 58 ? "NaN" : n == 59 ? "-Infinity" : n % 19 == 18 && odd ? n + ".5" : Integer.toString(n);
        List<String> fields = new ArrayList<>(List.of(
                "'n':" + n,
                "'zip':" + zip,
                "'amount':" + (rescued ? "'n/a'" : Integer.toString(n)),
                "'price':" + price,
                "'items':[~{'n':-1},~{'n':-2}~]"));
        if (lower) {
            fields.addAll(List.of("'s':'é}{" + n + "'", "'a_b':" + n));
        }
        if (upper) {
            fields.addAll(List.of("'S':'[" + n + "'", "'a':~{'b':" + -n + "}"));
        }
        return new Message(
                fields,
                Arrays.asList(
                        n,
                        lower ? "é}{" + n : null,
                        upper ? "[" + n : null,
                        lower ? n : null,
                        upper ? -n : null,
                        zip.replace("'", ""),
                        rescued ? null : n,
                        Double.valueOf(price),
                        "{\"n\":-2}",
                        rescued ? "{\"amount\":\"n/a\"}" : null));
    }
}
