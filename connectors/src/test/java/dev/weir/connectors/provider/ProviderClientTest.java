package dev.weir.connectors.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider.Api;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Reply.Circumstance;
import dev.weir.simulator.Response;
import dev.weir.simulator.Scenario;
import io.vertx.core.Future;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ProviderClientTest {
    @AutoClose
    private final Loopback loopback = new Loopback();

    @ParameterizedTest
    @EnumSource
    void getsAnAnswerThatFitsTheSchema(Api api) {
        JsonText schema =
                Fixtures.json("{'type':'object','properties':{'n':{'type':'integer','minimum':3}},'required':['n']}");
        loopback.simulator.script(Scenario.HEALTHY
                .withApiKey(Fixtures.KEY)
                .withRequestLimit(5, Duration.ofMinutes(1))
                .script());

        Reply reply = loopback.call(Fixtures.invocation(
                api,
                loopback.simulator.url(),
                new Conversation(null, Fixtures.HELLO.messages(), List.of(), schema, true)));

        assertThat(reply.text()).isEqualTo("{\"n\":3}");
        assertThat(reply.usage().output()).isEqualTo(2);
        assertThat(reply.rateLimits().requests().remaining()).isEqualTo(4);
    }

    @ParameterizedTest
    @EnumSource
    void classifiesEverySimulatedFailure(Api api) {
        Map<Response, Outcome> outcomes = Map.ofEntries(
                Map.entry(Response.truncated("Half"), Outcome.TRUNCATED),
                Map.entry(Response.refusal(), Outcome.SAFETY_REFUSAL),
                Map.entry(Response.empty(), Outcome.EMPTY_ANSWER),
                Map.entry(Response.serverError(), Outcome.PROVIDER_ERROR),
                Map.entry(Response.rateLimited(Duration.ZERO), Outcome.RATE_LIMIT),
                Map.entry(Response.quota(), Outcome.QUOTA),
                Map.entry(Response.unauthorized(), Outcome.AUTH),
                Map.entry(Response.contextOverflow(), Outcome.CONTEXT_OVERFLOW),
                Map.entry(Response.modelNotFound(), Outcome.MODEL_UNAVAILABLE),
                Map.entry(Response.badRequest(), Outcome.BAD_REQUEST),
                Map.entry(Response.reset(), Outcome.PROVIDER_ERROR),
                Map.entry(Response.flood(1L << 40), Outcome.TOO_LARGE),
                Map.entry(Response.raw(200, "[".repeat(201) + "]".repeat(201)), Outcome.TOO_LARGE));

        outcomes.forEach((response, outcome) ->
                assertThat(loopback.call(api, response).outcome()).isEqualTo(outcome));
        assertThat(loopback.call(api, Response.rateLimited(Duration.ofSeconds(7)))
                        .waitMs())
                .isEqualTo(7000);
    }

    @ParameterizedTest
    @EnumSource
    void keepsTheDigitsOfArguments(Api api) {
        String arguments = "{\"a\":12.50,\"b\":0.00000010,\"c\":1e2,\"d\":123456789012345678901234567890}";

        assertThat(loopback.call(api, Response.toolCall("pay", arguments)).toolCalls())
                .singleElement()
                .satisfies(call -> {
                    assertThat(call.arguments()).isEqualTo(arguments);
                    assertThat(call.id()).isNotEmpty();
                });
    }

    @ParameterizedTest
    @EnumSource
    void sendsTheOutputCap(Api api) {
        loopback.simulator.script(call -> Response.answer("123456789"));

        Reply reply = loopback.call(
                new Invocation(loopback.hello(api).model(), Fixtures.HELLO, Fixtures.NO_PARAMS, 2, false));

        assertThat(reply).extracting(Reply::outcome, Reply::text).containsExactly(Outcome.TRUNCATED, "12345678");
    }

    @Test
    void timesOutOnADrippingBody() {
        loopback.simulator.script(call -> Response.drip());

        Reply reply = loopback.client.call(loopback.hello(Api.OPENAI), 1500).await();

        assertThat(reply)
                .extracting(Reply::outcome, Reply::circumstance)
                .containsExactly(Outcome.TIMEOUT, Circumstance.UNANSWERED);
    }

    @Test
    void hangsUpWhenItTimesOut() throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Future<Reply> reply = loopback.client.call(
                    Fixtures.invocation(Api.OPENAI, "http://127.0.0.1:" + server.getLocalPort(), Fixtures.HELLO), 1500);
            try (Socket socket = server.accept()) {
                socket.setSoTimeout(10_000);
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .contains("Hello");
            }
            assertThat(reply.await().outcome()).isEqualTo(Outcome.TIMEOUT);
        }
    }

    @Test
    void neverSendsOverAFailedConnection() {
        String url = loopback.simulator.url();
        Reply noTls = loopback.call(Fixtures.invocation(Api.OPENAI, url.replace("http", "https"), Fixtures.HELLO));
        loopback.simulator.close();
        Reply refused = loopback.call(loopback.hello(Api.OPENAI));

        assertThat(List.of(noTls, refused))
                .extracting(Reply::outcome, Reply::circumstance)
                .containsOnly(tuple(Outcome.PROVIDER_ERROR, Circumstance.NEVER_SENT));
        assertThat(refused.error()).containsIgnoringCase("refused");
    }

    @Test
    void keepsTheOutcomeOfAnErrorWithAHugeBody() {
        Reply reply =
                loopback.call(Api.OPENAI, Response.raw(429, "x".repeat(5 << 20)).withHeader("retry-after", "3"));

        assertThat(reply).extracting(Reply::outcome, Reply::waitMs).containsExactly(Outcome.RATE_LIMIT, 3000L);
        assertThat(reply.error()).hasSizeLessThanOrEqualTo(500);
    }

    @Test
    void followsNoRedirect() {
        Reply reply = loopback.call(
                Api.OPENAI,
                Response.raw(307, "").withHeader("location", loopback.simulator.url() + "/v2/chat/completions"));

        assertThat(reply.error()).contains("redirects are not followed");
        assertThat(loopback.simulator.callCount()).isEqualTo(1);
    }

    @Test
    void queuesNoCallBehindOthersAndEndsThemAllOnClose() throws InterruptedException {
        int hanging = 700;
        var arrived = new CountDownLatch(hanging);
        loopback.simulator.script(call -> {
            arrived.countDown();
            return Response.hang();
        });
        List<Future<Reply>> replies = IntStream.range(0, hanging)
                .mapToObj(i -> loopback.client.call(loopback.hello(Api.OPENAI), 600_000))
                .toList();
        arrived.await();

        assertThat(loopback.call(Api.OPENAI, Response.answer("Here")).text()).isEqualTo("Here");
        loopback.client.close().await();
        assertThat(replies).extracting(reply -> reply.await().circumstance()).containsOnly(Circumstance.UNANSWERED);
        assertThat(loopback.call(loopback.hello(Api.OPENAI)).circumstance()).isEqualTo(Circumstance.NEVER_SENT);
    }

    @Test
    void repliesEvenIfTheKeyCannotBeAHeader() {
        Model model = Fixtures.model(
                Fixtures.provider(Api.OPENAI, loopback.simulator.url(), "first-line\nsecond-line"), Fixtures.NO_PARAMS);

        Reply reply = loopback.call(new Invocation(model, Fixtures.HELLO, Fixtures.NO_PARAMS, null, false));

        assertThat(reply.circumstance()).isEqualTo(Circumstance.NEVER_SENT);
        assertThat(reply.outcome()).isEqualTo(Outcome.BAD_REQUEST);
        assertThat(reply.error()).doesNotContain("first-line");
    }
}
