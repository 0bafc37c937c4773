package dev.siltstone.stream.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class FlatMessageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"p": {"lat": 1.50, "x": {"y": "a\\"b"}}, "n": null}  | {"p_lat":1.50,"p_x_y":"a\\"b","n":null}
            {"a": [1, {"b c": " \\\\" } ], "e": {}, "z": -0}      | {"a":[1,{"b c":" \\\\"}],"e":{},"z":-0}
            {"": 1, "s": "\\ud800é"}                | {"_":1,"s":"\\ud800é"}
            """)
    void flatteningLosesNoValueAndChangesNoFlatLine(String nested, String flat) {
        assertThat(flatten(nested).line(FieldPath::flatName, null)).isEqualTo(flat);
        assertThat(flatten(flat).line(FieldPath::flatName, null)).isEqualTo(flat);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secret",
                "{\"\\ud800\":1}",
                "[\"secret\"]",
                "{\"a\":secret}",
                "{\"a\":\"secret",
                "{} {\"secret\":1}",
                ""
            })
    void aReasonQuotesNothingFromTheLine(String line) {
        assertThatThrownBy(() -> flatten(line))
                .isInstanceOf(BadLineException.class)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aFieldIsFoundInAnyLetterCase() {
        FlatMessage message = flatten("{\"Ship\":{\"id\":\"a\\nb\"},\"n\":1.0,\"x\":null}");

        assertThat(message.find("ship_id").flatMap(message::text)).contains("a\nb");
        assertThat(message.find("N").flatMap(message::text)).contains("1.0");
        assertThat(message.find("x").flatMap(message::text)).isEmpty();
    }

    @Test
    void linesKeepTheirNumbersAndALongOneComesInParts() throws IOException {
        String longLine = "x".repeat(JsonLimits.LINE_BYTES + 100);
        LineReader reader =
                new LineReader(new ByteArrayInputStream(("\uFEFFa\r\n \r\n" + longLine + "\nb").getBytes(UTF_8)));
        List<String> found = new ArrayList<>();
        for (InputLine line = reader.next(); line != null; line = reader.next()) {
            found.add(line.number() + "." + line.part() + ":" + line.bytes().length);
        }

        assertThat(found).containsExactly("1.0:1", "3.1:" + (JsonLimits.LINE_BYTES + 5), "3.2:95", "4.0:1");
    }

    private static FlatMessage flatten(String line) {
        return FlatMessage.flatten(line.getBytes(UTF_8));
    }
}
