package dev.weir.connectors.tool;

import static dev.weir.connectors.tool.Toolbox.ending;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.config.load.ConfigException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpOverStdioTest {
    private final Vertx vertx = Vertx.vertx();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void sharesOneProgramThatSeesOnlyItsOwnEnvironmentAndEndsOnClose() throws Exception {
        Toolbox tools = toolbox(TinyMcpServer.program());
        JsonNode seen;
        try (tools) {
            List<Future<ToolReply>> calls = IntStream.range(0, 100)
                    .mapToObj(n -> tools.start("run", "{'n':'é😀" + n + "'}", 30_000))
                    .toList();
            seen = data(calls.getFirst().await());
            for (int n = 0; n < calls.size(); n++) {
                JsonNode data = data(calls.get(n).await());
                assertThat(data.path("line").asText()).contains("é😀" + n + '"');
                assertThat(data.path("pid")).isEqualTo(seen.path("pid"));
            }
        }

        assertThat(seen.path("variables").valueStream().map(JsonNode::asText))
                .contains("TOKEN", "PATH")
                .isSubsetOf("TOKEN", "PATH", "HOME", "LOGNAME", "SHELL", "TERM", "USER");
        assertThat(seen.path("token").asText()).isEqualTo("[redacted]");
        assertThat(seen.path("folder").asText()).isEqualTo(folder.toRealPath().toString());
        assertThat(ProcessHandle.of(seen.path("pid").asLong())).isEmpty();
        assertThat(ending(tools.call("run", "{}"))).isEqualTo("PROVIDER_ERROR NEVER_SENT");
    }

    @Test
    void endsCallsInFlightWhenTheProgramDiesAndStartsItAnew() throws Exception {
        try (Toolbox tools = toolbox(TinyMcpServer.program())) {
            JsonNode before = data(tools.call("run", "{}"));
            Future<ToolReply> waiting = tools.start("run", "{'hang':1}", 30_000);

            assertThat(ending(tools.call("run", "{'exit':1}"))).isEqualTo("PROVIDER_ERROR UNANSWERED");
            assertThat(ending(waiting.await())).isEqualTo("PROVIDER_ERROR UNANSWERED");
            assertThat(waiting.await().envelope().error().message()).contains("status 3");
            assertThat(data(tools.call("run", "{}")).path("pid")).isNotEqualTo(before.path("pid"));
        }
    }

    @Test
    void pausesBeforeStartingAgainAProgramThatCrashes() throws Exception {
        try (Toolbox tools = toolbox("{command: [sh, -c, 'echo >> starts; exit 1']}")) {
            long began = System.nanoTime();
            assertThat(ending(tools.call("run", "{}"))).isEqualTo("PROVIDER_ERROR NEVER_SENT");
            List<Future<ToolReply>> calls = Stream.generate(() -> tools.start("run", "{}", 30_000))
                    .limit(5)
                    .toList();

            assertThat(calls).extracting(call -> ending(call.await())).containsOnly("PROVIDER_ERROR NEVER_SENT");
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(1));
            assertThat(Files.readAllLines(folder.resolve("starts"))).hasSizeBetween(2, 3);
        }
    }

    @Test
    void neverSendsToAProgramThatIsMissingOrSilent() throws Exception {
        try (Toolbox missing = toolbox("{command: [./missing]}");
                Toolbox silent = toolbox("{command: [sleep, '60']}")) {
            assertThat(ending(missing.call("run", "{}"))).isEqualTo("PROVIDER_ERROR NEVER_SENT");
            assertThat(ending(silent.start("run", "{}", 200).await())).isEqualTo("TIMEOUT NEVER_SENT");
        }
    }

    private Toolbox toolbox(String server) throws ConfigException {
        return new Toolbox(vertx, folder, "mcp_servers: {tiny: " + server + "}\ntools: {run: {mcp: tiny}}");
    }

    private static JsonNode data(ToolReply reply) {
        assertThat(reply.envelope().error()).isNull();
        return reply.envelope().data().tree();
    }
}
