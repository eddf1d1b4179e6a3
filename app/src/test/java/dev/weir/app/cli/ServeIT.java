package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.app.fixture.Broker;
import dev.weir.app.fixture.Cli;
import dev.weir.app.fixture.Topics;
import dev.weir.app.fixture.WeirProcess;
import dev.weir.client.Topic;
import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.simulator.Response;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeIT {
    private static final String KEY = "sk-test-0123456789abcdef";

    @TempDir
    Path folder;

    private final String prefix = Broker.newPrefix();
    private final Topics topics = new Topics(prefix);
    private Simulator simulator;

    @BeforeEach
    void configure() throws IOException {
        simulator = Simulator.start("127.0.0.1", 0, Scenario.HEALTHY.script());
        Files.writeString(folder.resolve("weir.yaml"), Broker.section(prefix) + """
                providers: {p: {base_url: '%s/v1', api_key: %s}}
                models: {m: {}}
                tasks: {t: {models: m, retry: {base_delay: 50ms}}}
                """.formatted(simulator.url(), KEY));
    }

    @AfterEach
    void stopSimulator() {
        simulator.close();
    }

    private WeirProcess serve(String dataDir) throws IOException {
        return new WeirProcess(folder, "serve", "--data-dir", dataDir).ready();
    }

    private static List<String> requests(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "{\"request_id\": \"r%d\", \"input\": \"n%<d\"}".formatted(n))
                .toList();
    }

    @Test
    void badAndHugeRecordsStopNothingAndAKeyThatIsEchoedGoesNowhere() throws Exception {
        String large = "x".repeat(4_000_000);
        simulator.script(call -> switch (call.turns().getFirst().length()) {
            case 4 -> Response.raw(401, "{\"error\": {\"message\": \"Bad key " + call.apiKey() + "\"}}");
            case 5 -> Response.flood(1L << 30);
            default -> Response.answer(call.turns().getFirst());
        });
        try (WeirProcess weir = serve("a")) {
            topics.request(List.of(
                    "not json",
                    "{\"request_id\": \"over\", \"input\": \"" + large + large + large + "\"}",
                    "{\"request_id\": \"large\", \"input\": \"" + large + "\"}",
                    "{\"request_id\": \"key\", \"input\": \"echo\"}",
                    "{\"request_id\": \"flood\", \"input\": \"flood\"}"));

            assertThat(topics.results(5))
                    .extracting(Result::failureReason)
                    .containsExactlyInAnyOrder(
                            FailureReason.INVALID_REQUEST,
                            FailureReason.TOO_LARGE,
                            null,
                            FailureReason.AUTH,
                            FailureReason.TOO_LARGE);
            assertThat(topics.read(Topic.DLQ, 4)).hasSize(4);
            assertThat(weir.stop()).isZero();
            for (Topic topic : Topic.values()) {
                assertThat(topics.read(topic, 0).stream().anyMatch(value -> new String(value, UTF_8).contains(KEY)))
                        .as("key on %s", topic)
                        .isFalse();
            }
            assertThat(weir.err() + Files.readString(folder.resolve("a/weir.log")))
                    .doesNotContain(KEY);
        }
    }

    @Test
    void aCircuitIsOpenedAndClosedByHandAndARunKeepsOutOfTheFleet() throws Exception {
        String config = folder.resolve("weir.yaml").toString();
        try (WeirProcess weir = serve("a")) {
            assertThat(Cli.run("circuits", "open", "m", "-c", config).out()).containsPattern("m +open +manual");
            topics.request(requests(3));
            topics.read(Topic.EVENTS, 8);
            assertThat(Cli.run("circuits", "--json", "-c", config).out()).contains("\"state\":\"open\"");
            assertThat(simulator.callCount()).isZero();

            assertThat(Cli.run("circuits", "close", "m", "-c", config).out()).containsPattern("m +closed");
            assertThat(topics.results(3)).allMatch(result -> result.status() == Status.SUCCESS);

            Cli run = Cli.run(
                    Map.of(),
                    "{\"input\": \"x\"}",
                    "run",
                    "-",
                    "-c",
                    config,
                    "--data-dir",
                    folder.resolve("b").toString());
            assertThat(run.err()).contains("its own kafka.topic_prefix");
            assertThat(weir.stop()).isZero();
        }
    }

    @Test
    void theRequestsTopicCanGrowPastThePipelineWhileItRunsAndRepeatsAreStillKnown() throws Exception {
        Path config = folder.resolve("weir.yaml");
        Files.writeString(
                config,
                Files.readString(config).replaceFirst("kafka: \\{", "$0properties: {metadata.max.age.ms: 500}, "));
        try (WeirProcess weir = serve("a");
                WeirProcess other = serve("b")) {
            topics.request(requests(20), 4);
            topics.results(20);

            topics.growRequestsTo(7);
            topics.request(requests(60), 7);

            assertThat(topics.results(60)).extracting(Result::requestId).doesNotHaveDuplicates();
            assertThat(List.of(weir.stop(), other.stop()))
                    .as("%s%s", weir.err(), other.err())
                    .containsOnly(0);
            assertThat(simulator.callCount()).isEqualTo(60);
        }
    }

    @Test
    void aRollingRestartRepeatsNoCall() throws Exception {
        simulator.script(Scenario.HEALTHY.withLatency(Duration.ofSeconds(15)).script());
        try (WeirProcess old = serve("a")) {
            topics.request(requests(20));
            await().atMost(Duration.ofSeconds(30)).until(() -> simulator.callCount() == 20);
            try (var next = new WeirProcess(folder, "serve", "--data-dir", "b")) {
                assertThat(old.stop()).isZero();
                next.ready();

                assertThat(topics.results(20))
                        .hasSize(20)
                        .allMatch(result -> result.status() == Status.SUCCESS
                                && result.attempts().size() == 1);
                assertThat(simulator.callCount()).isEqualTo(20);
            }
        }
    }

    @Test
    void anotherInstanceWithNoStateFinishesTheWorkOfOneThatWasKilled() throws Exception {
        simulator.script(call -> Response.hang());
        try (WeirProcess killed = serve("a")) {
            topics.request(requests(20));
            await().atMost(Duration.ofSeconds(30)).until(() -> simulator.callCount() == 20);
            assertThat(killed.err()).doesNotContain("Stopping");
        }
        simulator.script(Scenario.HEALTHY.script());

        try (WeirProcess heir = serve("b")) {
            assertThat(topics.results(20))
                    .hasSize(20)
                    .allSatisfy(result -> assertThat(result.attempts())
                            .extracting(Attempt::outcome)
                            .containsExactly(Outcome.LOST, Outcome.SUCCESS));
            assertThat(heir.stop()).isZero();
            assertThat(simulator.callCount()).isEqualTo(40);
        }
    }
}
