package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.Conversation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructuredOutputTest {
    private static final String PLAIN = "{'type':'object','properties':{'a':{'type':'string'}},'required':['a']}";
    private static final String OPTIONAL = "{'type':'object','properties':{'a':{'type':'string'}}}";
    private static final String BOUNDED =
            "{'type':'object','properties':{'minLength':{'type':'string','minLength':2}},'required':['minLength']}";
    private static final String RECURSIVE =
            "{'type':'object','properties':{'a':{'type':'array','items':{'$ref':'#'}}},'required':['a']}";
    private static final String FREE_FORM = "{'type':'object','properties':{'a':{'type':'object'}},'required':['a']}";
    private static final String LIST = "{'type':'array','items':{'type':'string'}}";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "OPENAI | strict | " + PLAIN,
                "OPENAI | strict | " + RECURSIVE,
                "OPENAI | advisory, prompt | " + OPTIONAL,
                "OPENAI | advisory, prompt | " + BOUNDED,
                "OPENAI | advisory, prompt | " + FREE_FORM,
                "OPENAI | none, prompt | " + LIST,
                "JSON_OBJECT | json mode, prompt | " + PLAIN,
                "JSON_OBJECT | none, prompt | " + LIST,
                "ANTHROPIC | strict | " + OPTIONAL,
                "ANTHROPIC | strict, prompt | " + BOUNDED,
                "ANTHROPIC | none, prompt | " + RECURSIVE,
                "ANTHROPIC | none, prompt | " + FREE_FORM,
                "ANTHROPIC | none, prompt | {'allOf':[" + PLAIN + "]}",
                "ANTHROPIC | none, prompt | true",
                "GEMINI | strict | " + LIST,
                "GEMINI | strict, prompt | " + BOUNDED,
                "GEMINI | json mode, prompt | " + RECURSIVE
            })
    void usesTheStrongestFormThatIsSound(SchemaSupport support, String expected, String schema) {
        AnswerFormat format = support.formatFor(json(schema));

        String form = !format.isNative()
                ? "none"
                : format.schema() == null ? "json mode" : format.strict() ? "strict" : "advisory";
        boolean prompted = format.instruction() != null
                && format.instruction().contains(json(schema).text());
        assertThat(form + (prompted ? ", prompt" : "")).isEqualTo(expected);
    }

    @Test
    void rewritesKeywordsButNotPropertiesOfTheSameName() {
        JsonText schema = json("""
                {'$schema':'x','type':'object','properties':{'minimum':{'$ref':'#/definitions/n'}},
                 'definitions':{'n':{'oneOf':[{'type':'number','minimum':1},{'const':'none'}]}}}""");

        assertThat(SchemaSubset.ANTHROPIC.fit(schema).orElseThrow().schema().tree())
                .isEqualTo(json("""
                {'type':'object','properties':{'minimum':{'$ref':'#/$defs/n'}},'additionalProperties':false,
                 '$defs':{'n':{'anyOf':[{'type':'number'},{'type':'string','enum':['none']}]}}}""").tree());
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI, /response_format/json_schema/schema",
        "ANTHROPIC, /output_config/format/schema",
        "GEMINI, /generationConfig/responseJsonSchema"
    })
    void sendsNothingNativeOnceTheSchemaIsInThePrompt(Api api, String place) {
        Invocation auto = asking(api, "http://localhost", json(PLAIN));

        ObjectNode prompted =
                RequestsTest.body(new Invocation(auto.model(), auto.conversation(), Fixtures.NO_PARAMS, null, true));

        assertThat(RequestsTest.body(auto).at(place).has("properties")).isTrue();
        assertThat(prompted.toString())
                .contains("JSON Schema")
                .doesNotContain("response_format", "output_config", "generationConfig");
    }

    @Test
    void usesJsonModeWithoutASchemaAndForDeepSeek() {
        for (Invocation invocation : List.of(
                asking(Api.OPENAI, "http://localhost", null),
                asking(Api.OPENAI, "https://api.deepseek.com", json(PLAIN)))) {
            ObjectNode body = RequestsTest.body(invocation);

            assertThat(body.at("/response_format/type").asText()).isEqualTo("json_object");
            assertThat(body.at("/messages/0/content").asText()).contains("JSON");
        }
    }

    private static Invocation asking(Api api, String url, JsonText schema) {
        return Fixtures.invocation(
                api, url, new Conversation(null, Fixtures.HELLO.messages(), List.of(), schema, true));
    }
}
