package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Reply;
import dev.weir.simulator.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a later call must carry of earlier tool turns. The providers' hosts only select their rules. */
class AgentTurnsTest {
    private static final String LOCAL = "http://localhost";
    private static final String BUDGET = "{'thinking':{'type':'enabled','budget_tokens':1024}}";
    private static final String THINKING =
            "{'type':'thinking','thinking':'Hm.','signature':'s'},{'type':'redacted_thinking','data':'d'}";
    private static final String TOOL_USE = "{'type':'tool_use','id':'t','name':'add','input':{}}";
    private static final List<Part> FOREIGN = List.of(
            new Part.Text("Adding."),
            new Part.ToolCall("abcdefgh1", "add", "{}", Part.ToolCall.FOREIGN),
            new Part.ToolCall("abcdefgh2", "add", "{}", Part.ToolCall.FOREIGN));

    @Test
    void anthropicGetsItsThinkingBackAheadOfTheCall() {
        JsonNode body = body(Api.ANTHROPIC, LOCAL, BUDGET, List.of(turn(claude()), FOREIGN));

        assertThat(body.at("/messages/1/content"))
                .isEqualTo(json("[" + THINKING + "," + TOOL_USE + "]").tree());
        assertThat(body.has("thinking")).isTrue();
    }

    @Test
    void anthropicDoesWithoutABudgetInALoopThatAnotherModelBegan() {
        List<List<Part>> turns = List.of(FOREIGN, turn(claude()));

        assertThat(body(Api.ANTHROPIC, LOCAL, BUDGET, turns).toString()).doesNotContain("thinking", "foreign");
        assertThat(body(Api.ANTHROPIC, LOCAL, BUDGET, List.of()).has("thinking"))
                .isTrue();
        assertThat(body(Api.ANTHROPIC, LOCAL, "{'thinking':{'type':'adaptive'}}", turns)
                        .toString())
                .contains("adaptive", "redacted_thinking");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'reasoning_content':'Hm.'                             | {'reasoning_content':'Hm.'}
            'reasoning':'Hm.','reasoning_details':[{'data':'d'}]  | {'reasoning_details':[{'data':'d'}]}
            'reasoning':'Hm.','reasoning_content':null            | {'reasoning':'Hm.'}
            """)
    void compatibleServersGetTheirReasoningBack(String fields, String kept) {
        Reply reply = compatible(fields);
        JsonNode message = body(Api.OPENAI, LOCAL, "{}", List.of(turn(reply))).at("/messages/1");

        assertThat(reply.reasoning()).isEqualTo(json(kept));
        assertThat(message.properties()).containsAll(json(kept).tree().properties());
    }

    @Test
    void keepsNoReasoningWithoutACallOrWithASecret() {
        assertThat(compatible("'reasoning_content':'" + Fixtures.KEY + "'").reasoning())
                .isNull();
        assertThat(Fixtures.classify(
                                Api.ANTHROPIC,
                                200,
                                "{'stop_reason':'end_turn','content':[" + THINKING + ",{'type':'text','text':'3'}]}")
                        .reasoning())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            https://api.deepseek.com   | {}                               | true
            https://api.moonshot.ai/v1 | {}                               | true
            http://localhost           | {'thinking':{'type':'enabled'}}  | true
            https://api.deepseek.com   | {'thinking':{'type':'disabled'}} | false
            https://api.mistral.ai/v1  | {}                               | false
            https://api.openai.com/v1  | {}                               | false
            """)
    void onlyThinkingServersGetFillerForAForeignTurn(String url, String params, boolean filled) {
        JsonNode body = body(Api.OPENAI, url, params, List.of(FOREIGN));

        assertThat(body.findValuesAsText("reasoning_content")).isEqualTo(filled ? List.of(" ") : List.of());
        assertThat(body.toString()).doesNotContain("foreign", "extra_content");
    }

    @Test
    void aServerThatGaveReasoningGetsFillerToo() {
        JsonNode body = body(Api.OPENAI, LOCAL, "{}", List.of(turn(compatible("'reasoning_content':'Hm.'")), FOREIGN));

        assertThat(body.findValuesAsText("reasoning_content")).containsExactly("Hm.", " ");
    }

    @Test
    void geminiSkipsValidationOnTheFirstForeignCall() {
        JsonNode own = body(Api.GEMINI, LOCAL, "{}", List.of(FOREIGN));
        JsonNode compatible =
                body(Api.OPENAI, "https://generativelanguage.googleapis.com/v1beta/openai", "{}", List.of(FOREIGN));

        assertThat(own.at("/contents/1/parts/1/thoughtSignature").asText())
                .isEqualTo("skip_thought_signature_validator");
        assertThat(own.findValues("thoughtSignature")).hasSize(1);
        assertThat(own.findValues("id")).isEmpty();
        assertThat(compatible.at("/messages/1/tool_calls/0").findValuesAsText("thought_signature"))
                .containsExactly("skip_thought_signature_validator");
        assertThat(compatible.findValues("thought_signature")).hasSize(1);
    }

    @Test
    void marksResultsThatAreErrors() {
        JsonNode anthropic = body(Api.ANTHROPIC, LOCAL, "{}", List.of(FOREIGN)).at("/messages/2/content");

        assertThat(anthropic)
                .extracting(block -> block.path("is_error").asBoolean())
                .containsExactly(false, true);
        assertThat(body(Api.GEMINI, LOCAL, "{}", List.of(FOREIGN)).findValues("response"))
                .containsExactly(
                        json("{'output':'result 0'}").tree(),
                        json("{'error':'result 1'}").tree());
    }

    @ParameterizedTest
    @EnumSource
    void parallelCallsAndTheirResultsPassThroughTheSimulator(Api api) {
        try (var loopback = new Loopback()) {
            Reply first = loopback.call(
                    api, Response.toolCalls(List.of(Map.entry("add", "{\"a\":1}"), Map.entry("negate", "{}"))));
            loopback.simulator.script(call -> Response.answer(call.toolResults().toString()));
            Reply second = loopback.call(
                    Fixtures.invocation(api, loopback.simulator.url(), conversation(List.of(turn(first)))));

            assertThat(first.toolCalls())
                    .extracting(call -> call.name() + call.arguments())
                    .containsExactly("add{\"a\":1}", "negate{}");
            assertThat(second.text()).isEqualTo("[result 0, result 1]");
        }
    }

    private static Reply claude() {
        return Fixtures.classify(
                Api.ANTHROPIC, 200, "{'stop_reason':'tool_use','content':[" + THINKING + "," + TOOL_USE + "]}");
    }

    private static Reply compatible(String fields) {
        return Fixtures.classify(
                Api.OPENAI,
                200,
                "{'choices':[{'finish_reason':'tool_calls','message':{" + fields
                        + ",'tool_calls':[{'id':'t','function':{'name':'add','arguments':'{}'}}]}}]}");
    }

    private static List<Part> turn(Reply reply) {
        var parts = new ArrayList<Part>(reply.toolCalls());
        if (reply.reasoning() != null) {
            parts.add(0, new Part.Reasoning(reply.reasoning()));
        }
        return parts;
    }

    /** Answers each call of each turn. A turn's second call fails. */
    private static Conversation conversation(List<List<Part>> turns) {
        var messages = new ArrayList<>(List.of(ChatMessage.user("Add.")));
        for (List<Part> turn : turns) {
            var results = new ArrayList<Part>();
            for (Part part : turn) {
                if (part instanceof Part.ToolCall call) {
                    results.add(new Part.ToolResult(
                            call.id(), call.name(), "result " + results.size(), results.size() == 1));
                }
            }
            messages.add(new ChatMessage(ChatMessage.Role.ASSISTANT, turn));
            messages.add(new ChatMessage(ChatMessage.Role.USER, results));
        }
        return new Conversation(null, messages, List.of(), null, false);
    }

    private static JsonNode body(Api api, String url, String params, List<List<Part>> turns) {
        var model = Fixtures.model(Fixtures.provider(api, url, Fixtures.KEY), json(params));
        var invocation = new Invocation(model, conversation(turns), Fixtures.NO_PARAMS, null, false);
        RequestWriter writer = Dialect.of(api).requests();
        return writer.body(invocation, new AnswerFormats().of(invocation, writer));
    }
}
