package dev.weir.connectors.tool;

import static dev.weir.connectors.tool.Toolbox.ending;
import static dev.weir.connectors.tool.Toolbox.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.agent.ToolReply;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpToolsTest {
    private static final Vertx VERTX = Vertx.vertx();
    private static final int CAP = 4_096;

    private final List<HttpServerRequest> received = new CopyOnWriteArrayList<>();
    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private volatile Consumer<HttpServerResponse> script = HttpServerResponse::end;
    private HttpServer server;
    private Toolbox tools;

    @BeforeEach
    void start() throws Exception {
        server = VERTX.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> {
                    received.add(request);
                    bodies.add(body.toString());
                    script.accept(request.response());
                }))
                .listen(0, "127.0.0.1")
                .await();
        tools = new Toolbox(
                VERTX, Path.of("."), """
                tools:
                  act:
                    description: Acts
                    max_result_bytes: 4096
                    http: {url: 'http://127.0.0.1:%1$d/act?v=2&sig=query%%2Fsecret', headers: {Authorization: Bearer %2$s}}
                  read: {description: Reads, side_effects: false, cost_usd: 0.002, http: 'http://127.0.0.1:%1$d'}
                  gone: {description: Is down, http: 'http://127.0.0.1:%3$d'}
                """.formatted(server.actualPort(), Toolbox.SECRET, Toolbox.closedPort()));
    }

    @AfterEach
    void stop() {
        tools.close();
        server.close().await();
    }

    @AfterAll
    static void closeVertx() {
        VERTX.close().await();
    }

    @Test
    void postsTheExactArgumentsWithTheKeyAndIds() {
        tools.call("act", "{'n':0.00000010, 'url':'/other'}");

        HttpServerRequest request = received.getFirst();
        assertThat(request.method() + " " + request.uri()).isEqualTo("POST /act?v=2&sig=query%2Fsecret");
        assertThat(bodies).containsExactly(json("{'n':0.00000010, 'url':'/other'}"));
        assertThat(Stream.of(
                                "Authorization",
                                "Idempotency-Key",
                                "Weir-Request-Id",
                                "Weir-Tenant-Id",
                                "Weir-User-Id",
                                "Weir-Session-Id")
                        .map(request::getHeader))
                .containsExactly("Bearer " + Toolbox.SECRET, "r1:2", "r%201", "caf%C3%A9%0D%0A", null, "s1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200 | fine                                         | SUCCESS NONE
            303 | moved                                        | BAD_REQUEST UNANSWERED
            401 | who                                          | AUTH NONE
            403 | no                                           | AUTH NONE
            404 | none                                         | BAD_REQUEST NONE
            408 | slow                                         | PROVIDER_ERROR UNANSWERED
            429 | later                                        | RATE_LIMIT NONE
            503 | down                                         | PROVIDER_ERROR UNANSWERED
            500 | {'ok':true}                                  | SUCCESS NONE
            500 | {'ok':false,'error':'no'}                    | BAD_REQUEST NONE
            200 | {'ok':false}                                 | BAD_REQUEST NONE
            200 | {'ok':false,'error':{'retryable':true}}      | PROVIDER_ERROR NONE
            429 | {'ok':false,'error':{'retryable':true}}      | RATE_LIMIT NONE
            200 | {'ok':false,'other':1}                       | SUCCESS NONE
            500 | {'ok':'true'}                                | PROVIDER_ERROR UNANSWERED
            500 | {'ok':true} and more                         | PROVIDER_ERROR UNANSWERED
            """)
    void tellsWhetherTheToolMayHaveActed(int status, String body, String expected) {
        ToolReply reply = answered("act", status, body);

        assertThat(ending(reply)).isEqualTo(expected);
        assertThat(reply.httpStatus()).isEqualTo(status);
        assertThat(reply.envelope().ok()).isEqualTo(reply.outcome() == Outcome.SUCCESS);
        assertThat(received).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            { 'n': 0.00000010 }          | {'n':0.00000010}
            {'ok':true,'data':[1.50e3]}  | [1.50e3]
            {'ok':true,'data':null}      |
            12 apples                    | '12 apples'
            ``                           |
            """)
    void keepsTheBodyAsData(String body, String data) {
        assertThat(answered("act", 200, body).envelope().data())
                .isEqualTo(data == null ? null : new JsonText(json(data)));
    }

    @Test
    void keepsWhatIsTooDeepAsText() {
        String deep = "[".repeat(201) + "]".repeat(201);

        assertThat(answered("act", 200, deep).envelope().data().text()).isEqualTo('"' + deep + '"');
        assertThat(answered("act", 200, "{'ok':true,'data':" + deep + "}")
                        .envelope()
                        .data()
                        .text())
                .isEqualTo('"' + deep + '"');
    }

    @Test
    void readsTheCharsetThatIsNamed() {
        script = response -> response.putHeader("content-type", "text/plain; charset=ISO-8859-1")
                .end("é", "ISO-8859-1");

        assertThat(tools.call("act", "{}").envelope().data().unquoted()).isEqualTo("é");
    }

    @Test
    void passesOnWhyACallFailed() {
        assertThat(answered("act", 422, "at most 2 items").envelope().error())
                .isEqualTo(new Envelope.Fault("rejected", "HTTP 422: at most 2 items", false));
        assertThat(answered("act", 200, "{'ok':false,'error':{'code':17,'message':'sold out'}}")
                        .envelope()
                        .error())
                .isEqualTo(new Envelope.Fault("17", "sold out", false));
        assertThat(answered("act", 200, "{'ok':false,'error':'sold out'}")
                        .envelope()
                        .error()
                        .message())
                .isEqualTo("sold out");
        assertThat(answered("act", 400, "x".repeat(500_000)).envelope().error().message())
                .hasSizeBetween(900, 1_000);
        assertThat(answered("act", 429, "").waitMs()).isEqualTo(7_000);
    }

    @ParameterizedTest
    @CsvSource({"0.5, 0.5", "0, 0", "-1, 0.002", "1e999999999, 0.002", "null, 0.002"})
    void statesTheToolsOwnCostOrElseItsPrice(String stated, BigDecimal cost) {
        Envelope.Meta meta = answered(
                        "read", 200, "{'ok':true,'meta':{'tool':'other','duration_ms':-5,'cost_usd':" + stated + "}}")
                .envelope()
                .meta();

        assertThat(meta.costUsd()).isEqualTo(cost);
        assertThat(meta.tool()).isEqualTo("read");
        assertThat(meta.durationMs()).isNotNegative();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "😀", "\u0001", "\\", "é"})
    void cutsAnEndlessBodyAndHangsUp(String character) throws Exception {
        Promise<Void> hungUp = Promise.promise();
        script = response -> pour(
                response.setChunked(true).closeHandler(hungUp::tryComplete), Buffer.buffer(character.repeat(50_000)));

        Envelope envelope = tools.call("read", "{}").envelope();

        assertThat(envelope.ok() && envelope.meta().truncated()).isTrue();
        assertThat(envelope.data().unquoted().replace(character, "")).isEmpty();
        assertThat(Json.bytes(envelope).length).isBetween(64 << 10, (64 << 10) + 200);
        hungUp.future().await(10, TimeUnit.SECONDS);
    }

    @Test
    void cutsLargeJsonAndABodyThatAnnouncesAGigabyte() {
        Envelope large = answered("act", 200, "[" + "'a',".repeat(CAP) + "1]").envelope();
        script =
                response -> pour(response.putHeader("content-length", "1000000000"), Buffer.buffer("x".repeat(50_000)));
        Envelope huge = tools.call("act", "{}").envelope();

        assertThat(large.data().unquoted()).startsWith(json("['a','a',"));
        assertThat(List.of(large, huge)).allSatisfy(envelope -> {
            assertThat(envelope.ok() && envelope.meta().truncated()).isTrue();
            assertThat(envelope.data().text()).hasSizeBetween(CAP - 2, CAP);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 400, 500})
    void showsNoSecretAndKeepsLinksOnlyInData(int status) {
        String echo = "{'a':'%s','b':'query/secret query%%2Fsecret','c':'http://127.0.0.1:%d/act'}"
                .formatted(Toolbox.SECRET, server.actualPort());

        String shown = answered("act", status, echo).envelope().json().text();

        assertThat(shown).contains("[redacted]").doesNotContain(Toolbox.SECRET, "query");
        assertThat(shown.contains("127.0.0.1")).isEqualTo(status == 200);
    }

    @Test
    void tellsACallThatNeverLeftFromOneThatGotNoAnswer() {
        ToolReply refused = tools.call("gone", "{}");
        assertThat(ending(refused)).isEqualTo("PROVIDER_ERROR NEVER_SENT");
        assertThat(refused.envelope().json().text()).doesNotContain("127.0.0.1");
        assertThat(ending(tools.start("act", "{}", 0).await())).isEqualTo("TIMEOUT NEVER_SENT");

        script = response -> received.getLast().connection().close();
        assertThat(ending(tools.call("act", "{}"))).isEqualTo("PROVIDER_ERROR UNANSWERED");
        script = response -> response.setChunked(true).write("half").onComplete(written -> response.reset());
        assertThat(ending(tools.call("act", "{}"))).isEqualTo("PROVIDER_ERROR UNANSWERED");
        script = response -> {};
        assertThat(ending(tools.start("act", "{}", 500).await())).isEqualTo("TIMEOUT UNANSWERED");

        tools.close();
        assertThat(ending(tools.call("act", "{}"))).isEqualTo("PROVIDER_ERROR NEVER_SENT");
    }

    @Test
    void keepsNoConnectionForAToolThatIsNotIdempotent() {
        Stream.of("act", "act", "read").forEach(tool -> tools.call(tool, "{}"));

        assertThat(received)
                .extracting(request -> request.getHeader("connection"))
                .containsExactly("close", "close", null);
        assertThat(received.getFirst().connection()).isNotSameAs(received.get(1).connection());
    }

    private ToolReply answered(String tool, int status, String body) {
        script = response -> response.setStatusCode(status)
                .putHeader("retry-after", "7")
                .putHeader("location", "/next")
                .end(json(body));
        return tools.call(tool, "{}");
    }

    private static void pour(HttpServerResponse response, Buffer chunk) {
        response.write(chunk).onSuccess(written -> VERTX.runOnContext(turn -> pour(response, chunk)));
    }
}
