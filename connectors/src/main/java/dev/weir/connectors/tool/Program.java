package dev.weir.connectors.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.Daemons;
import dev.weir.connectors.provider.Secrets;
import dev.weir.policy.config.McpServer;
import io.modelcontextprotocol.client.transport.ServerParameters;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process of an MCP server. Its error output goes to the log. */
record Program(Process process) {
    private static final Logger LOG = LoggerFactory.getLogger(Program.class);
    private static final int MAX_LINE_BYTES = 16 << 20;
    private static final long OWN_EXIT_MS = 300;
    private static final long ASKED_EXIT_MS = 2_000;

    static Program start(McpServer server, Secrets secrets) throws IOException {
        var builder =
                new ProcessBuilder(server.command()).directory(server.folder().toFile());
        // Weir's own environment holds the providers' keys. The SDK knows the few variables that any program needs.
        builder.environment().clear();
        builder.environment()
                .putAll(ServerParameters.builder(server.command().getFirst())
                        .env(server.env())
                        .build()
                        .getEnv());
        Process process = builder.start();
        Daemons.start(
                "weir-mcp-log",
                () -> readLines(
                        process.getErrorStream(),
                        line -> LOG.info("MCP server {}: {}", server.name(), secrets.cleanError(line))));
        return new Program(process);
    }

    /** Blocks until the stream ends. A line too long to hold is cut. */
    static void readLines(InputStream stream, Consumer<String> lines) {
        var line = new ByteArrayOutputStream();
        byte[] chunk = new byte[8 << 10];
        try (stream) {
            for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
                int start = 0;
                for (int at = 0; at < count; at++) {
                    if (chunk[at] == '\n') {
                        line.write(chunk, start, Math.min(at - start, MAX_LINE_BYTES - line.size()));
                        lines.accept(line.toString(UTF_8));
                        line = new ByteArrayOutputStream();
                        start = at + 1;
                    }
                }
                line.write(chunk, start, Math.min(count - start, MAX_LINE_BYTES - line.size()));
            }
        } catch (IOException e) {
            LOG.debug("A program's output broke off", e);
        }
        if (line.size() > 0) {
            lines.accept(line.toString(UTF_8));
        }
    }

    /** Ends it by ever harder means, with its children, since a launcher such as npx is not the server itself. */
    void stop(Runnable closeInput) {
        List<ProcessHandle> family = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        closeInput.run();
        awaitExit(family, OWN_EXIT_MS);
        family.forEach(ProcessHandle::destroy);
        awaitExit(family, ASKED_EXIT_MS);
        family.forEach(ProcessHandle::destroyForcibly);
        awaitExit(family, OWN_EXIT_MS);
    }

    private static void awaitExit(List<ProcessHandle> family, long mostMs) {
        CompletableFuture.allOf(family.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, mostMs, TimeUnit.MILLISECONDS)
                .join();
    }
}
