package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "[12.50,1e5,-0.0,0.0000001,12345678901234567890.12]",
                "{\"a\":{\"b\":[null,true]},\"é\":\"🧾\"}",
                "\"half \\uD83E of a pair, \\uDDFE and \\uD83E\""
            })
    void aValueSurvivesACopyAndARecordUnchanged(String json) throws IOException {
        record Holder(JsonText value) {}
        try (JsonParser parser = Json.MAPPER.createParser(" " + json + " ")) {
            parser.nextToken();
            JsonText copy = JsonText.copy(parser);

            assertThat(copy.text()).isEqualTo(json);
            assertThat(Json.read(Json.bytes(new Holder(copy)), Holder.class).value())
                    .isEqualTo(copy);
        }
    }
}
