package dev.weir.connectors.tool;

import static dev.weir.connectors.tool.Toolbox.ending;
import static dev.weir.connectors.tool.Toolbox.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.config.load.ConfigException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpOverHttpTest {
    private static final Vertx VERTX = Vertx.vertx();

    private final TinyMcpSite site = new TinyMcpSite(VERTX);
    private Toolbox tools;

    @BeforeEach
    void start() throws ConfigException {
        tools = new Toolbox(VERTX, Path.of("."), site.entry() + "tools: {go: {mcp: {server: tiny, tool: run}}}");
    }

    @AfterEach
    void stop() {
        tools.close();
        site.close();
    }

    @AfterAll
    static void closeVertx() {
        VERTX.close().await();
    }

    @Test
    void sendsExactArgumentsWithTheKeyAndIds() {
        String line = tools.call("go", "{'n':0.00000010}")
                .envelope()
                .data()
                .tree()
                .path("line")
                .asText();

        assertThat(line)
                .contains(
                        json("'name':'run'"),
                        json("'arguments':{'n':0.00000010}"),
                        json("'weir/idempotency_key':'r1:2'"),
                        json("'weir/session_id':'s1'"))
                .doesNotContain("user_id");
        assertThat(site.calls.getFirst().uri()).isEqualTo("/mcp?a=b");
        assertThat(site.calls.getFirst().getHeader("x-key")).isEqualTo(Toolbox.SECRET);
        assertThat(site.calls.getFirst().getHeader("mcp-protocol-version")).isEqualTo("2025-06-18");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'result':{'structuredContent':{'n':1.10},'content':[{'text':'x'}]}} | SUCCESS NONE | 'data':{'n':1.10}
            {'result':{'content':[{'type':'text','text':'[1.10]'}]}} | SUCCESS NONE | 'data':[1.10]
            {'result':{'content':[{'text':'a'},{'type':'image','data':'AAAA'}]}} | SUCCESS NONE | 'a\\n[image left out]'
            {'result':{'content':[{'type':'resource','resource':{'text':'a'}}]}} | SUCCESS NONE | 'data':'a'
            {'result':{'content':[]}} | SUCCESS NONE | 'data':null
            {'result':{'content':[{'text':'{\\'ok\\':false,\\'error\\':{\\'retryable\\':true}}'}]}} | PROVIDER_ERROR NONE | 'retryable':true
            {'result':{'isError':true,'content':[{'text':'sold out'}]}} | BAD_REQUEST NONE | sold out
            {'result':7} | PROVIDER_ERROR UNANSWERED | not a result
            {'error':{'code':-32602,'message':'needs x'}} | BAD_REQUEST NONE | needs x
            {'error':{'code':-32601,'message':'unknown'}} | BAD_REQUEST NONE | unknown
            {'error':{'code':-32603,'message':'tk-0123456789abcdef'}} | PROVIDER_ERROR UNANSWERED | [redacted]
            """)
    void readsEachKindOfAnswer(String answer, String expected, String shown) {
        ToolReply reply = tools.call("go", answer);

        assertThat(ending(reply)).isEqualTo(expected);
        assertThat(reply.envelope().json().text()).contains(json(shown));
    }

    @ParameterizedTest
    @CsvSource({"401, AUTH NONE", "413, BAD_REQUEST NONE", "429, RATE_LIMIT NONE", "502, PROVIDER_ERROR UNANSWERED"})
    void readsAStatusAsAnHttpToolsWouldBe(int status, String expected) {
        tools.call("go", "{}");
        site.status = status;

        assertThat(ending(tools.call("go", "{}"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"401, AUTH NEVER_SENT", "404, PROVIDER_ERROR NEVER_SENT", "502, PROVIDER_ERROR NEVER_SENT"})
    void sendsNothingIfTheHandshakeFails(int status, String expected) {
        site.status = status;

        assertThat(ending(tools.call("go", "{}"))).isEqualTo(expected);
    }

    @Test
    void opensANewSessionWhenTheServerHasForgottenTheOld() {
        tools.call("go", "{}");
        site.session = "forgotten";

        assertThat(ending(tools.call("go", "{}"))).isEqualTo("PROVIDER_ERROR NEVER_SENT");
        assertThat(ending(tools.start("go", "{}", 1).await())).isEqualTo("TIMEOUT NEVER_SENT");
        assertThat(ending(tools.call("go", "{}"))).isEqualTo("SUCCESS NONE");
        assertThat(site.handshakes).hasValue(2);
        assertThat(site.calls).hasSize(2);
    }

    @Test
    void endsCallsInFlightWhenTheServerGoes() {
        Future<ToolReply> waiting = tools.start("go", "{'hang':1}", 30_000);
        site.hanging.future().await();
        site.close();

        assertThat(ending(waiting.await())).isEqualTo("PROVIDER_ERROR UNANSWERED");
        ToolReply later = tools.call("go", "{}");
        assertThat(ending(later)).endsWith("NEVER_SENT");
        assertThat(later.envelope().json().text()).doesNotContain("127.0.0.1");
    }

    @Test
    void keepsTheSessionWhenOneCallTimesOut() {
        tools.call("go", "{}");

        assertThat(ending(tools.start("go", "{'hang':1}", 200).await())).isEqualTo("TIMEOUT UNANSWERED");
        assertThat(ending(tools.call("go", "{}"))).isEqualTo("SUCCESS NONE");
        assertThat(site.handshakes).hasValue(1);
    }
}
