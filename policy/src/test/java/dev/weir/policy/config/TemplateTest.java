package dev.weir.policy.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import dev.weir.policy.request.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    private static final JsonText INPUT = new JsonText("""
            {"say":"{{input}} $1","Größe in m":1.50e1,"No. 2":"b","rows":[{"n":0.10,"e":"\\uD83D\\uDE42"}],"gone":null}""");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            <{{ input.say }}>; <{{input}} $1>
            {{input.Größe in m}} {{input.No. 2}} {{input['No. 2']}}; 1.50e1 b b
            {{input.rows}}; [{"n":0.10,"e":"🙂"}]
            {{input.rows.0.n}}/{{input.rows[0].n}}; 0.10/0.10
            {{"a": {"b": {{input.rows.0.n}}}}; {{"a": {"b": 0.10}}
            {{"a": 1}} {{{input.No. 2}}}; {{"a": 1}} {b}
            """)
    void renders(String source, String expected) throws InvalidRequest {
        assertThat(Template.parse(source).render(new Value.Other(INPUT))).isEqualTo(expected);
    }

    @Test
    void theDefaultSendsAStringAsItIs() throws InvalidRequest {
        assertThat(Template.DEFAULT.render(new Value.Text("a\n\"b\""))).isEqualTo("a\n\"b\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "input.sya; has only: say, Größe",
                "input.gone; is null",
                "input.rows.1; list of 1",
                "input.say.x; not an object"
            })
    void refusesAMissingField(String field, String cause) {
        assertThatThrownBy(() -> Template.parse("{{" + field + "}}").render(new Value.Other(INPUT)))
                .isInstanceOf(InvalidRequest.class)
                .hasMessageContainingAll(field, cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{{inptu}}",
                "{{ name }}",
                "{{input.}}",
                "{{input}",
                "{{Input.a}}",
                "{{input | upper}}",
                "{{#each rows}}"
            })
    void refusesAMistakenPlaceholder(String source) {
        assertThatThrownBy(() -> Template.parse(source))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("placeholder");
    }
}
