package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.siltstone.store.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the inputs, ~ is LF and ^ is CR. Messages have the field n, and inner objects have x. */
final class MessageReaderTest {
    private static final String NESTED = "{'n':2,'s':'}{\\'[','o':{'x':1},'l':[{'x':2},{'x':[{'x':3}]},{'x':4}],'z':0}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'n':1}{'n':2} {'n':3}~{'n':4}{'n':5}~{'n':6}          | 1 2 3 4 5 6
            {'n':1}^{'n':2}^~\uFEFF{'n':3}\uFEFF{'n':4}            | 1 2 3 4
            [{'n':1},~{'n':2}~][]~{'n':3}[{'n':4}]                 | 1 2 3 4
            {'n':1,'o':{'x':1}~,'l':[~{'x':2}~]}~{'n':2}           | 1 2
            [{'n':1},5,null,'s',[{'x':1}],{'n':2}]                 | 1 ! ! ! ! 2
            [{'n':1},{'n':2}                                       | 1 2 !
            [{'n':1},{'l':oops[{'x':1},{'x':2}]},{'n':3}]~{'n':4}  | 1 ! 4
            [~ {~  'n':oops~ },~ {~  'n':2~ }~]                    | ! 2
            {'a':~{'n':1}~{'n':2}~                                 | ! 1 2
            {'a':[~{'a':[~{'n':1}~                                 | ! ! 1
            oops~a,b,~{'a':'b~42~{'n':1}~}~{'n':2}                 | ! ! ! ! ! 2
            {~ 'a':1,~  'x':1~ }~}~{'n':1}                         | ! 1
            {'n':1}~,'b':2}~{'n':2}                                | 1 ! 2
            {'a':['b~c']}~{'n':1}                                  | ! ! 1
            {'n':1}{'a':{'x':1}{'n':2}~{'n':3}                     | 1 ! 3
            {~ 'a':oops,~ 'l':[~  {'x':1}~ ]~}{~ 'n':1~}           | ! 1
            {'a':oops,'l':[~{'x':1},~{'x':2}~]}~{'n':1}            | ! 1
            {'l':[{'x':1}~{'x':2}~]}~{'n':1}                       | ! ! 1
            {~'l':[~{'x':1}~{'x':2}~{'x':3}~]~}~{'n':1}            | ! 1
            `  {'x':1},~  {'x':2}~ ]~}~{'n':1}`                    | ! 1
            """)
    void messagesAreFoundAndDamageIsRejected(String input, String expected) throws IOException {
        assertThat(summary(input)).isEqualTo(expected);
    }

    @Test
    void aLineCutAnywhereIsOneReject() throws IOException {
        for (int cut = 1; cut < NESTED.length(); cut++) {
            String input = "{'n':1}~" + NESTED.substring(0, cut) + "~{'n':3}~{'n':4}~";
            assertThat(summary(input)).as(input).isEqualTo("1 ! 3 4");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "~", "~  "})
    void noCutAndNoLostByteMakesAMessageOfAnInnerObject(String beforeInner) throws IOException {
        String message = NESTED.replace("{'x'", beforeInner + "{'x'")
                .replace("{'n'", "{" + beforeInner + "'n'")
                .replace("]", beforeInner + "]");
        for (int at = 1; at < message.length(); at++) {
            String head = message.substring(0, at);
            for (String damaged : List.of(head, head + message.substring(at + 1), head + "?" + message.substring(at))) {
                for (String rest : List.of("", "{'n':3}", "~{'n':3}~{'n':4}~")) {
                    String input = "{'n':1}~" + damaged + rest;
                    assertThat(summary(input)).as(input).startsWith("1 ").doesNotContain("fragment");
                }
            }
        }
    }

    @Test
    void aMessagePastALimitIsOneRejectAmongOthersOnALineOfAnyLength() throws IOException {
        String large = "{'n':1,'s':'" + "x".repeat(JsonLimits.LINE_BYTES - 14) + "'}";
        String tooLong = large.replace("'s'", "'ss'");
        String tooDeep = "{'a':".repeat(100) + "1" + "}".repeat(100);

        assertThat(summary(large + tooLong + tooDeep + large)).isEqualTo("1 ! ! 1");
        assertThat(summary("[" + String.join(",", large, tooLong, tooDeep, large) + "]"))
                .isEqualTo("1 ! ! 1");
    }

    @Test
    void aRejectHasItsFirstLineItsTextAndItsCause() {
        List<InputLine> found = MessageReader.split(new InputLine(1, 0, bytes("{^~}^{'a':~{~ 'b':?~}~")));

        assertThat(found).extracting(InputLine::number).containsExactly(1L, 3L, 4L);
        assertThat(found.get(1).damage()).endsWith("cut short");
        assertThat(found.get(2).damage()).isEqualTo("it is not valid JSON");
        assertThat(found.get(2).bytes()).isEqualTo(bytes("{~ 'b':?~}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'n':1}", "{'n':1}~", "{'n':1}^", "{~ 'n':1~}", "[{'n':1}", "oops~{'n':1}~"})
    void aLiveStreamIsNotReadPastACompleteMessage(String input) throws IOException {
        InputStream idle = new InputStream() {
            @Override
            public int read() {
                throw new AssertionError("This read would wait");
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return read();
            }
        };
        MessageReader reader =
                MessageReader.ofLiveStream(new SequenceInputStream(new ByteArrayInputStream(bytes(input)), idle));

        InputLine message = requireNonNull(reader.next());

        assertThat(describe(message.damage() == null ? message : requireNonNull(reader.next())))
                .isEqualTo("1");
    }

    private static String summary(String input) throws IOException {
        MessageReader reader = MessageReader.ofFile(new ByteArrayInputStream(bytes(input)));
        List<InputLine> found = new ArrayList<>();
        for (InputLine text; (text = reader.next()) != null; ) {
            found.addAll(text.unparsed() ? MessageReader.split(text) : List.of(text));
        }
        assertThat(reader.unaccountedBytes()).isZero();
        return found.stream()
                .filter(text -> text.part() <= 1)
                .map(MessageReaderTest::describe)
                .collect(Collectors.joining(" "));
    }

    private static String describe(InputLine text) {
        if (text.damage() != null || text.bytes()[0] != '{') {
            return "!";
        }
        var message = Json.MAPPER.readTree(text.bytes());
        return message.has("x") && message.size() == 1
                ? "fragment"
                : message.path("n").asString("?");
    }

    private static byte[] bytes(String input) {
        return input.replace('\'', '"').replace('~', '\n').replace('^', '\r').getBytes(UTF_8);
    }
}
