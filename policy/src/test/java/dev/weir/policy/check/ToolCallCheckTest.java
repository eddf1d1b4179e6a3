package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.JsonText;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolCallCheckTest {
    private static final List<ToolSpec> TOOLS = List.of(
            new ToolSpec("clock", null, new JsonText("{}"), false),
            new ToolSpec("weather", null, new JsonText("{\"required\":[\"city\"]}"), false));

    private static Part.ToolCall call(String name, String arguments) {
        return new Part.ToolCall("c1", name, arguments, "signed");
    }

    @Test
    void cleansArguments() {
        var judged = ToolCallCheck.judge(List.of(call("clock", " "), call("weather", "{city: 'Oslo',}")), TOOLS, 9);
        assertThat(judged.errors()).isEmpty();
        assertThat(judged.calls()).containsExactly(call("clock", "{}"), call("weather", "{\"city\":\"Oslo\"}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "tides; {}; clock, weather",
                "weather; {}; city",
                "weather; {\"city\": \"Os; complete",
                "clock; 7; object"
            })
    void namesWhatIsWrong(String name, String arguments, String cause) {
        assertThat(ToolCallCheck.judge(List.of(call(name, arguments)), TOOLS, 9).errors())
                .singleElement()
                .asString()
                .contains(name, cause);
    }
}
