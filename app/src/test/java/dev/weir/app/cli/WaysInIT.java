package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.fixture.Cli;
import dev.weir.app.fixture.Pipeline;
import dev.weir.client.Records;
import dev.weir.client.Topic;
import dev.weir.client.WeirClient;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaysInIT {
    @TempDir
    Path folder;

    @Test
    void aSourceStartsWhereItWasFirstSeenACaseOutlivesItsTopicsAndNoWebPageGetsIn() throws Exception {
        try (var weir = new Pipeline(folder, """
                        http: {port: 0}
                        sources: [{topic: PREFIXdocs, request_id: value.id, input: value.text}]
                        tasks: {t: {models: m, review_when: "output == 'odd'"}}
                        """);
                Admin admin = weir.cluster().admin();
                var client = new WeirClient(weir.cluster(), Records.JSON)) {
            assertThat(weir.command("early", "dlq", "list").err()).contains("No pipeline has run");
            assertThat(weir.command("early", "serve").err())
                    .contains("topic that does not exist: " + weir.prefix + "docs");
            admin.createTopics(List.of(new NewTopic(weir.prefix + "docs", 5, (short) 1)))
                    .all()
                    .get();
            Consumer<String> produce = text -> client.store(new ProducerRecord<>(
                            weir.prefix + "docs",
                            "{\"id\": \"%s\", \"text\": \"%<s\"}"
                                    .formatted(text)
                                    .getBytes(UTF_8)))
                    .join();
            produce.accept("before");
            weir.start().kill();
            produce.accept("odd");
            weir.start();

            Result pending =
                    weir.command("reader", "results", "--limit", "1").results().getFirst();
            assertThat(pending)
                    .extracting(Result::requestId, Result::status)
                    .containsExactly("odd", Result.Status.TRIAGE);

            for (Topic topic : List.of(Topic.EVENTS, Topic.TRIAGE, Topic.RESULTS)) {
                admin.deleteRecords(Map.of(
                                new TopicPartition(weir.cluster().name(topic), 0), RecordsToDelete.beforeOffset(-1),
                                new TopicPartition(weir.cluster().name(topic), 1), RecordsToDelete.beforeOffset(-1)))
                        .all()
                        .get();
            }
            assertThat(weir.command("new", "triage", "list").out()).contains(pending.caseId(), "review_required");
            assertThat(weir.command("new", "show", pending.caseId()).out()).contains("Answer of m (success): odd");
            assertThat(weir.command("new", "triage", "reject", pending.caseId(), "--reason", "no", "--by", "desk")
                            .results())
                    .singleElement()
                    .extracting(Result::failureReason, Result::decidedBy)
                    .containsExactly(FailureReason.REJECTED, "desk");
            assertThat(weir.command("newer", "triage", "list").out()).isEmpty();
            assertThat(weir.model.callCount()).isEqualTo(1);

            assertThat(weir.call("", "/v1/triage", null).status()).isEqualTo(200);
            assertThat(weir.call("", "/v1/dlq/replay", "{'all': true}", "origin", "https://example.com")
                            .status())
                    .isEqualTo(403);
            assertThat(weir.call("", "/v1/triage", null, "sec-fetch-site", "cross-site")
                            .status())
                    .isEqualTo(403);
            try (var socket =
                    new Socket(InetAddress.getLoopbackAddress(), weir.uri("").getPort())) {
                socket.getOutputStream()
                        .write("GET /v1/triage HTTP/1.1\r\nHost: rebound.example.com\r\nConnection: close\r\n\r\n"
                                .getBytes(UTF_8));
                assertThat(socket.getInputStream()).asString(UTF_8).startsWith("HTTP/1.1 403");
            }
        }
    }

    @Test
    void serveRefusesAnAddressThatOthersCanReachWithoutTokens() throws IOException {
        try (var weir = new Pipeline(folder, "http: {host: 0.0.0.0, port: 0}\ntasks: {t: {models: m}}")) {
            Cli serve = weir.command("data", "serve");

            assertThat(serve.status()).isEqualTo(2);
            assertThat(serve.err()).contains("http.tokens");
        }
    }
}
