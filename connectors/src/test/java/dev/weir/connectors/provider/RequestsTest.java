package dev.weir.connectors.provider;

import static dev.weir.connectors.provider.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here is sent; the providers' hosts only select their rules. */
class RequestsTest {
    private static final Conversation RICH = new Conversation(
            "Be brief.",
            List.of(
                    new ChatMessage(
                            ChatMessage.Role.USER,
                            List.of(
                                    new Part.Media("image/png", "AAAA", null, null),
                                    new Part.Media("application/pdf", "BBBB", "a.pdf", null))),
                    new ChatMessage(ChatMessage.Role.ASSISTANT, List.of(new Part.ToolCall("c.1", "add", "{}", "sig"))),
                    new ChatMessage(ChatMessage.Role.USER, List.of(new Part.ToolResult("c.1", "add", "3", false))),
                    ChatMessage.user("Go on")),
            List.of(new ToolSpec("add", "Adds.", json("{'type':'object'}"), false)),
            null,
            false);

    @Test
    void writesOpenAi() {
        assertThat(body(Fixtures.invocation(Api.OPENAI, "http://localhost", RICH)))
                .isEqualTo(json("""
                {'model':'m1','messages':[{'role':'system','content':'Be brief.'},
                  {'role':'user','content':[{'type':'image_url','image_url':{'url':'data:image/png;base64,AAAA'}},
                    {'type':'file','file':{'filename':'a.pdf','file_data':'data:application/pdf;base64,BBBB'}}]},
                  {'role':'assistant','content':null,'tool_calls':[{'id':'c.1','type':'function',
                    'function':{'name':'add','arguments':'{}'},'extra_content':{'google':{'thought_signature':'sig'}}}]},
                  {'role':'tool','tool_call_id':'c.1','content':'3'},{'role':'user','content':'Go on'}],
                 'tools':[{'type':'function','function':{'name':'add','description':'Adds.','parameters':{'type':'object'}}}]}
                """).tree());
    }

    @Test
    void writesAnthropic() {
        assertThat(body(Fixtures.invocation(Api.ANTHROPIC, "http://localhost", RICH)))
                .isEqualTo(json("""
                {'model':'m1','max_tokens':4096,'system':'Be brief.','messages':[
                  {'role':'user','content':[{'type':'image','source':{'type':'base64','media_type':'image/png','data':'AAAA'}},
                    {'type':'document','source':{'type':'base64','media_type':'application/pdf','data':'BBBB'}}]},
                  {'role':'assistant','content':[{'type':'tool_use','id':'c_1','name':'add','input':{}}]},
                  {'role':'user','content':[{'type':'tool_result','tool_use_id':'c_1','content':'3'},{'type':'text','text':'Go on'}]}],
                 'tools':[{'name':'add','description':'Adds.','input_schema':{'type':'object'}}]}
                """).tree());
    }

    @Test
    void writesGemini() {
        assertThat(body(Fixtures.invocation(Api.GEMINI, "http://localhost", RICH)))
                .isEqualTo(json("""
                {'systemInstruction':{'parts':[{'text':'Be brief.'}]},'contents':[
                  {'role':'user','parts':[{'inlineData':{'mimeType':'image/png','data':'AAAA'}},
                    {'inlineData':{'mimeType':'application/pdf','data':'BBBB'}}]},
                  {'role':'model','parts':[{'functionCall':{'id':'c.1','name':'add','args':{}},'thoughtSignature':'sig'}]},
                  {'role':'user','parts':[{'functionResponse':{'id':'c.1','name':'add','response':{'output':'3'}}},{'text':'Go on'}]}],
                 'tools':[{'functionDeclarations':[{'name':'add','description':'Adds.','parametersJsonSchema':{'type':'object'}}]}]}
                """).tree());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            OPENAI | https://api.openai.com/v1 | {'max_tokens':9,'a':{'b':1}} | {'a':{'c':2},'stream':true} | 5 | {'a':{'b':1,'c':2},'max_completion_tokens':5}
            OPENAI | https://acme.openai.azure.com | {} | {} | 5 | {'max_completion_tokens':5}
            OPENAI | http://localhost | {'seed':1} | {'seed':null,'max_completion_tokens':9} | 5 | {'max_tokens':5}
            OPENAI | http://localhost | {'model':'other'} | {'messages':[]} | | {}
            ANTHROPIC | http://localhost | {'max_tokens':9} | {} | | {'max_tokens':9}
            GEMINI | http://localhost | {'generationConfig':{'topP':1,'maxOutputTokens':9}} | {'top_p':0,'stop':'.','safety_settings':[]} | 5 | \
            {'generationConfig':{'topP':0,'maxOutputTokens':5,'stopSequences':['.']},'safetySettings':[]}
            """)
    void laysParametersOverEachOther(Api api, String url, String ofModel, String ofTask, Integer cap, String expected) {
        Model model = Fixtures.model(Fixtures.provider(api, url, null), json(ofModel));

        ObjectNode body = body(new Invocation(model, Fixtures.HELLO, json(ofTask), cap, false));

        assertThat(body.toString()).contains("Hello").doesNotContain("other");
        assertThat(body.remove(List.of("model", "messages", "system", "contents", "systemInstruction")))
                .isEqualTo(json(expected).tree());
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI, /v1, /v1/chat/completions",
        "ANTHROPIC, '', /v1/messages",
        "ANTHROPIC, /v1, /v1/messages",
        "GEMINI, '', /v1beta/models/m1:generateContent",
        "GEMINI, /v1, /v1/models/m1:generateContent",
        "GEMINI, /v1beta, /v1beta/models/m1:generateContent"
    })
    void addsAVersionOnlyWhereOneIsMissing(Api api, String base, String path) {
        assertThat(Dialect.of(api).requests().path(base, "m1")).isEqualTo(path);
    }

    @Test
    void addressesAzure() {
        var azure = new Provider(
                "azure",
                Api.OPENAI,
                URI.create("https://acme.example/openai/deployments/d"),
                "k\n",
                "api-key",
                Map.of(),
                Map.of("api-version", "2024-10-21"),
                Provider.StructuredOutput.AUTO,
                null);

        RequestOptions request = Endpoint.of(Fixtures.model(azure, Fixtures.NO_PARAMS), new OpenAiRequests())
                .request();

        assertThat(request.getPort()).isEqualTo(443);
        assertThat(request.getURI()).isEqualTo("/openai/deployments/d/chat/completions?api-version=2024-10-21");
        assertThat(request.getHeaders().get("api-key")).isEqualTo("k");
        assertThat(request.getHeaders().get("authorization")).isNull();
    }

    @Test
    void takesAProxyFromTheEnvironment() {
        HttpClientOptions options = ConnectionOptions.secure(
                Map.of("HTTPS_PROXY", "http://ann:pw@proxy.example:3128", "no_proxy", ".corp.example"));

        assertThat(options.getProxyOptions())
                .extracting("host", "port", "username")
                .containsExactly("proxy.example", 3128, "ann");
        assertThat(options.getNonProxyHosts()).contains("localhost", "corp.example", "*.corp.example");
    }

    static ObjectNode body(Invocation invocation) {
        RequestWriter writer =
                Dialect.of(invocation.model().provider().dialect()).requests();
        return (ObjectNode) JsonText.of(writer.body(invocation, new AnswerFormats().of(invocation, writer)))
                .tree();
    }
}
