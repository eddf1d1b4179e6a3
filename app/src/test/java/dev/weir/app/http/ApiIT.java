package dev.weir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.weir.app.fixture.Pipeline;
import dev.weir.app.fixture.Pipeline.Reply;
import dev.weir.client.DuplicateIdException;
import dev.weir.client.Records;
import dev.weir.client.Results;
import dev.weir.client.WeirClient;
import dev.weir.model.Request;
import dev.weir.model.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiIT {
    private static final BlockingQueue<String> POSTED = new LinkedBlockingQueue<>();

    private static HttpServer receiver;
    private static Pipeline weir;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        var refusedOnce = new AtomicBoolean();
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            String post = exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("x-key") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            boolean taken = !post.startsWith("/result") || refusedOnce.getAndSet(true);
            if (taken) {
                POSTED.add(post);
            }
            exchange.sendResponseHeaders(taken ? 204 : 500, -1);
        });
        receiver.start();
        weir = new Pipeline(folder, """
                http:
                  port: 0
                  tokens:
                    - {token: admin, role: admin, name: ops}
                    - {token: scraper, role: observe}
                    - {token: acme, role: submit, tenant: acme}
                    - {token: acme-review, role: review, tenant: acme}
                    - {token: rival, role: admin, tenant: rival}
                limits: {max_bytes: 64KiB}
                notify: {slack: 'URL/slack', slack_signing_secret: 0123456789abcdef0123456789abcdef}
                tasks:
                  t: {models: m}
                  hooked: {models: m, on_result: {url: 'URL/result', headers: {x-key: k}}}
                  sum: {models: m, rules: [output.total > 0], max_corrections: 0}
                """.replace(
                        "URL", "http://127.0.0.1:" + receiver.getAddress().getPort()))
                .start();
    }

    @AfterAll
    static void stop() {
        weir.close();
        receiver.stop(0);
    }

    private static Reply submit(String token, String id, String task, String input, String wait) {
        return weir.call(
                token,
                "/v1/requests?wait=" + wait,
                "{'request_id': '%s', 'task_type': '%s', 'input': %s}".formatted(id, task, input));
    }

    private static String openCase(String id) {
        Reply pending = submit("acme", id, "sum", "{'total': -1}", "60s");
        assertThat(pending.status()).isEqualTo(202);
        return pending.text("/case_id");
    }

    @Test
    void aWaitGivesTheResultARepeatGivesTheFirstAndOtherContentIsAConflict() {
        Reply first = submit("admin", "once", "t", "'hi'", "60s");
        Reply again = submit("admin", "once", "t", "'hi'", "60s");

        assertThat(first.status()).isEqualTo(200);
        assertThat(first.text("/raw_output")).isEqualTo("hi");
        assertThat(again).isEqualTo(first);
        assertThat(submit("admin", "once", "t", "'other'", "60s").text("/error/code"))
                .isEqualTo("duplicate_id");
        assertThat(weir.call(
                                "admin",
                                submit("admin", "once", "t", "'third'", "0").location() + "&wait=60s",
                                null)
                        .status())
                .isEqualTo(409);
    }

    @Test
    void aRequestThatIsNotFinalHasALocationWhateverItsId() {
        Reply accepted = submit("acme", "a/b c?ü+%", "t", "'slow'", "10ms");

        assertThat(accepted.status()).isEqualTo(202);
        assertThat(weir.call("acme", accepted.location(), null).status()).isEqualTo(202);
        assertThat(weir.call("acme", accepted.location() + "&wait=60s", null)
                        .body()
                        .toString())
                .contains("\"request_id\":\"a/b c?ü+%\"", "\"tenant_id\":\"acme\"", "success");
    }

    @Test
    void aMistakeIsNamedAtOnce() {
        assertThat(weir.call("admin", "/v1/requests", "{'input'").text("/error/message"))
                .contains("not valid JSON");
        assertThat(submit("admin", "x", "tt", "'hi'", "0").text("/error/code")).isEqualTo("unknown_task");
        assertThat(submit("admin", "x", "t", "'hi'", "soon").text("/error/message"))
                .contains("wait");
        assertThat(submit("admin", "x", "t", "'" + "x".repeat(70_000) + "'", "0")
                        .status())
                .isEqualTo(413);
        assertThat(weir.call("admin", "/v1/dlq/replay", "{'all': true, 'tenant': 'acme'}")
                        .text("/error/message"))
                .contains("unknown field tenant");
        assertThat(weir.call("admin", "/v1/dlq/replay", "{}").status()).isEqualTo(400);
        assertThat(weir.call("admin", "/v1/requests/x", null).status()).isEqualTo(404);
    }

    @Test
    void aTokenIsHeldToItsRoleAndItsTenant() {
        String caseId = openCase("private");
        submit("acme", "dead", "t", "'fail'", "60s");

        assertThat(weir.call("wrong", "/v1/models", null).status()).isEqualTo(401);
        assertThat(List.of(
                        weir.call("acme", "/v1/triage", null),
                        weir.call("acme-review", "/v1/dlq", null),
                        weir.call("acme-review", "/v1/requests", "{}"),
                        weir.call("acme", "/v1/requests", "{'task_type': 't', 'input': 'x', 'tenant_id': 'rival'}"),
                        weir.call("rival", "/v1/requests/private?tenant_id=acme", null),
                        weir.call("rival", "/v1/circuits/m/open", "")))
                .extracting(Reply::status)
                .containsOnly(403);
        assertThat(List.of(
                        weir.call("rival", "/v1/requests/private", null),
                        weir.call("rival", "/v1/requests/" + caseId + "/story", null),
                        weir.call("rival", "/v1/requests/private/cancel", ""),
                        weir.call("rival", "/v1/triage/" + caseId, null),
                        weir.call("rival", "/v1/triage/" + caseId + "/approve", "")))
                .extracting(Reply::status)
                .containsOnly(404);
        assertThat(weir.call("rival", "/v1/triage", null).body().get("data")).isEmpty();
        assertThat(weir.call("rival", "/v1/dlq", null).body().get("data")).isEmpty();
        assertThat(weir.call("admin", "/v1/overview", null)
                        .body()
                        .at("/dead_letters/0/error")
                        .isTextual())
                .isTrue();
        assertThat(weir.call("scraper", "/v1/overview", null)
                        .body()
                        .at("/dead_letters/0/error")
                        .isNull())
                .isTrue();
        assertThat(weir.call("rival", "/v1/dlq/replay", "{'all': true}").text("/selected"))
                .isEqualTo("0");
        assertThat(weir.call("acme-review", "/v1/triage/" + caseId, null).text("/answers/0/errors/0"))
                .contains("total");
    }

    @Test
    void anEditIsCheckedAndOfRacingDecisionsOneWinsAndTheOthersHearWho() {
        String path = "/v1/triage/" + openCase("raced");
        assertThat(weir.call("admin", path + "/approve", "{'output': {'total': 0}}")
                        .text("/error/message"))
                .contains("does not pass");

        List<Reply> replies = Stream.of("/approve", "/approve", "/approve")
                .map(verb -> CompletableFuture.supplyAsync(
                        () -> weir.call("admin", path + verb, "{'output': {'total': 2.50}, 'by': 'desk 4'}")))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(replies).extracting(Reply::status).containsExactlyInAnyOrder(200, 409, 409);
        assertThat(weir.call("acme", "/v1/requests/raced", null).body().toString())
                .contains("{\"total\":2.50}", "\"decided_by\":\"desk 4 (ops)\"");
        assertThat(weir.call("admin", path + "/reject", "{'reason': 'no'}").text("/error/message"))
                .contains("approve by desk 4");
        await().until(() ->
                POSTED.stream().anyMatch(post -> post.startsWith("/slack") && post.contains("rule_violation")));
    }

    @Test
    void aRetryTakesItsNoteToTheModelAndTheStoryTellsIt() {
        assertThat(weir.call("acme-review", "/v1/triage/" + openCase("noted") + "/retry", "{'note': 'Look again.'}")
                        .status())
                .isEqualTo(200);

        assertThat(weir.call("acme", "/v1/requests/noted?wait=60s", null).text("/parsed_output/total"))
                .isEqualTo("1");
        assertThat(weir.command(".weir", "show", "noted").out())
                .containsSubsequence(
                        "accepted",
                        "call m: rule_violation",
                        "goes to triage",
                        "retry by review token: Look again.",
                        "correction m: success",
                        "Output: {\"total\":1}");
    }

    @Test
    void aReplayTakesOnlyTheEntriesThatWereThereAndEachOnce() {
        IntStream.range(0, 3)
                .forEach(index -> weir.call(
                        "admin", "/v1/requests?wait=60s", "{'task_type': 't', 'input': 'fail', 'tenant_id': 'loop'}"));
        String order = "{'tenant_id': 'loop', 'rate': 2%s}";

        assertThat(weir.call("admin", "/v1/dlq/replay", order.formatted(", 'dry_run': true"))
                        .body()
                        .toString())
                .contains("\"selected\":3,\"sent\":0");
        assertThat(weir.call("admin", "/v1/dlq/replay", order.formatted("")).text("/sent"))
                .isEqualTo("3");

        await().until(() -> weir.call("admin", "/v1/dlq?tenant_id=loop&replayed=true", null)
                .text("/data/0/count")
                .equals("6"));
        assertThat(weir.command("elsewhere", "dlq", "list", "--tenant", "loop").out())
                .containsPattern("\n3 +auth +t +m ");
    }

    @Test
    void aRequestCanBeCancelledAndACircuitSwitched() {
        Reply accepted = submit("acme", "unwanted", "t", "'slow'", "0");

        assertThat(weir.call("acme", accepted.location().replace("?", "/cancel?"), "")
                        .status())
                .isEqualTo(200);
        assertThat(weir.call("acme", accepted.location(), null).text("/failure_reason"))
                .isEqualTo("cancelled");
        assertThat(weir.call("admin", "/v1/circuits/m/close", "").text("/state"))
                .isEqualTo("closed");
    }

    @Test
    void aResultIsPostedUntilItsWebhookTakesIt() {
        submit("admin", "hook", "hooked", "'hi'", "0");

        await().atMost(Duration.ofSeconds(60))
                .until(() -> POSTED.stream().anyMatch(post -> post.startsWith("/result k {\"request_id\":\"hook\"")));
    }

    @Test
    void theJavaClientSubmitsRepeatsAndConsumes() throws Exception {
        try (var client = new WeirClient(weir.cluster(), Records.JSON);
                Results results = client.results("test")) {
            List<Request> requests = IntStream.range(0, 200)
                    .mapToObj(n -> Request.of("t", Map.of("n", n)).tenant("java"))
                    .toList();
            List<Result> first = requests.stream().map(client::submit).toList().stream()
                    .map(CompletableFuture::join)
                    .toList();
            List<Result> again = requests.stream().map(client::submit).toList().stream()
                    .map(CompletableFuture::join)
                    .toList();

            assertThat(first.get(7).rawOutput()).isEqualTo("{\"n\":7}");
            assertThat(again).isEqualTo(first);
            assertThat(client.submit(requests.getFirst().with("input", "other")))
                    .failsWithin(Duration.ofSeconds(60))
                    .withThrowableThat()
                    .withRootCauseInstanceOf(DuplicateIdException.class);
            Set<Result> consumed = new HashSet<>();
            await().pollInSameThread()
                    .atMost(Duration.ofSeconds(60))
                    .until(() ->
                            results.poll(Duration.ofMillis(100), consumed::add) >= 0 && consumed.containsAll(first));
        }
    }

    @Test
    void theDocumentHasEveryEndpoint() {
        JsonNode paths = weir.call("none", "/openapi.json", null).body().get("paths");

        assertThat(paths.properties())
                .hasSizeGreaterThan(15)
                .allSatisfy(path -> assertThat(weir.call(
                                        "wrong",
                                        path.getKey().replaceAll("\\{\\w+}", "x"),
                                        path.getValue().has("post") ? "" : null)
                                .status())
                        .isEqualTo(path.getKey().matches("/v1/.*|/metrics") ? 401 : 200));
    }
}
