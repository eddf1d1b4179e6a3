package dev.weir.policy.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenAiFormTest {
    private static final String CALL =
            "{'role':'assistant','tool_calls':[{'id':'a','function':{'name':'find','arguments':'{}'}}]}";

    @Test
    void joinsSystemAndDeveloperTurns() throws InvalidRequest {
        Conversation conversation = read("""
                [{'role':'system','content':'Be brief.'}, {'role':'user','content':'Hi'},
                 {'role':'developer','content':[{'type':'text','text':'Use French.'}]},
                 {'role':'assistant','content':[{'type':'refusal','refusal':'Non.'}]}]""");

        assertThat(conversation)
                .isEqualTo(new Conversation(
                        "Be brief.\n\nUse French.",
                        List.of(ChatMessage.user("Hi"), ChatMessage.assistant("Non.")),
                        List.of(),
                        null,
                        false));
    }

    @Test
    void readsImagesAndPdfs() throws InvalidRequest {
        Conversation conversation = read("""
                [{'role':'user','content':[
                  {'type':'image_url','image_url':{'url':'data:image/jpg;base64,AAE','detail':'low'}},
                  {'type':'file','file':{'filename':'a.pdf','file_data':'data:application/pdf;base64,JVBERi0x'}},
                  {'type':'file','file':{'file_data':'JVBERi0x'}}]}]""");

        assertThat(conversation.messages().getFirst().parts())
                .containsExactly(
                        new Part.Media("image/jpeg", "AAE=", null, "low"),
                        new Part.Media("application/pdf", "JVBERi0x", "a.pdf", null),
                        new Part.Media("application/pdf", "JVBERi0x", null, null));
    }

    @Test
    void takesBackItsOwnToolCallsAndOrdersTheirResults() throws InvalidRequest {
        var calls = List.of(
                new Part.ToolCall("a", "find", "{}", "c2ln"), new Part.ToolCall("b", "add", "{\"n\":1.50}", null));

        Conversation conversation = read("""
                [{'role':'user','content':'Go'}, {'role':'assistant','content':null,'tool_calls':%s},
                 {'role':'tool','tool_call_id':'b','content':'3'}, {'role':'tool','tool_call_id':'a','content':'none'}]""".formatted(OpenAiForm.toolCalls(calls)));

        assertThat(conversation.messages().get(1).parts()).isEqualTo(calls);
        assertThat(conversation.messages().get(2))
                .isEqualTo(new ChatMessage(
                        ChatMessage.Role.USER,
                        List.of(
                                new Part.ToolResult("a", "find", "none", false),
                                new Part.ToolResult("b", "add", "3", false))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "[] | messages: must not be empty",
                "{} | messages: must be a list",
                "[1] | messages[0]: must be an object",
                "[{'role':'system','content':'x'}] | messages: must have a user turn",
                "[{'role':'robot','content':'x'}] | messages[0].role: must be system",
                "[{'role':'user'}] | messages[0].content: is missing",
                "[{'role':'user','content':''}] | messages[0].content: must not be empty",
                "[{'role':'system','content':[{'type':'image_url'}]}] | messages[0].content[0].type: must be text",
                "[{'role':'tool','tool_call_id':'z','content':'x'}] | messages[0].tool_call_id: matches no",
                "[" + CALL + "] | messages[0].tool_calls[0]: is not followed"
            })
    void namesThePlaceOfABadTurn(String messages, String complaint) {
        assertThatThrownBy(() -> read(messages))
                .isInstanceOf(InvalidRequest.class)
                .hasMessageStartingWith(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'image_url','image_url':{'url':'https://example.com/a.png'}} | image_url.url: must be a base64 data: URL
            {'type':'image_url','image_url':{'url':'data:image/png;base64,@@'}} | image_url.url: is not valid base64
            {'type':'image_url','image_url':{'url':'data:image/png;base64,'}} | image_url.url: holds no data
            {'type':'image_url','image_url':{'url':'data:text/html;base64,AAAA'}} | image_url.url: must hold an image
            {'type':'file','file':{'file_id':'file-1'}} | file.file_id: a file stored at a provider
            {'type':'file','file':{'file_data':'data:text/csv;base64,AAAA'}} | file.file_data: must hold a PDF
            {'type':'input_audio'} | type: audio is not supported
            {'type':'video'} | type: must be text, image_url or file
            """)
    void refusesAPartThatCannotBeShown(String part, String complaint) {
        assertThatThrownBy(() -> read("[{'role':'user','content':[" + part + "]}]"))
                .hasMessageStartingWith("messages[0].content[0]." + complaint);
    }

    @Test
    void givesAToolWithoutParametersAnEmptyObject() throws InvalidRequest {
        assertThat(OpenAiForm.tools(json("[{'type':'function','function':{'name':'now','strict':true}}]")))
                .containsExactly(
                        new ToolSpec("now", null, JsonText.of(json("{'type':'object','properties':{}}")), true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [{'function':{'name':'a b'}}] | tools[0].function.name: must be 1 to 64
            [{'function':{'name':'a'}},{'function':{'name':'a'}}] | tools[1].function.name: another tool
            [{'type':'web_search'}] | tools[0].type: must be function
            [{'function':{'name':'a','parameters':{'type':'array'}}}] | tools[0].function.parameters.type: must be object
            """)
    void namesThePlaceOfABadTool(String tools, String complaint) {
        assertThatThrownBy(() -> OpenAiForm.tools(json(tools))).hasMessageStartingWith(complaint);
    }

    private static Conversation read(String messages) throws InvalidRequest {
        return OpenAiForm.read(json(messages), null);
    }

    private static JsonNode json(String singleQuoted) {
        return new JsonText(singleQuoted.replace('\'', '"')).tree();
    }
}
