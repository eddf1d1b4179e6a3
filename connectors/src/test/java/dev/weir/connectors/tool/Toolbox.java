package dev.weir.connectors.tool;

import dev.weir.model.JsonText;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.agent.ToolRequest;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/** A client for the tools of a small configuration. JSON in these tests is written with single quotes. */
final class Toolbox implements AutoCloseable {
    static final String SECRET = "tk-0123456789abcdef";

    private static final String BASE = """
            providers: {p: {dialect: openai, base_url: 'http://127.0.0.1:1'}}
            models: {m: {provider: p, model: m}}
            tasks: {t: {models: [m], prompt: Hello}}
            """;

    final Config config;
    final ToolClient client;

    Toolbox(Vertx vertx, Path folder, String yaml) throws ConfigException {
        config = ConfigLoader.parse(BASE + yaml, folder, Map.of());
        client = new ToolClient(config, vertx, Clock.systemUTC());
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static String ending(ToolReply reply) {
        return reply.outcome() + " " + reply.circumstance();
    }

    static int closedPort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Future<ToolReply> start(String tool, String arguments, long timeoutMs) {
        var request = new ToolRequest(new JsonText(json(arguments)), "r1:2", "r 1", "café\r\n", null, "s1");
        return client.call(config.tools().get(tool), request, timeoutMs);
    }

    ToolReply call(String tool, String arguments) {
        return start(tool, arguments, 30_000).await();
    }

    @Override
    public void close() {
        client.close();
    }
}
