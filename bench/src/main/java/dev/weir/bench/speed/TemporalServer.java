package dev.weir.bench.speed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Temporal's development server, with its state in memory. */
final class TemporalServer {
    private static final List<String> SETTINGS = List.of(
            "system.enableEagerWorkflowStart=true",
            "system.enableActivityEagerExecution=true",
            // One worker finds its tasks soonest in one partition.
            "matching.numTaskqueueReadPartitions=1",
            "matching.numTaskqueueWritePartitions=1",
            "frontend.enableServerVersionCheck=false");

    private TemporalServer() {}

    /** Blocks until it serves its namespace. */
    static Child start(Path folder, int port) throws IOException {
        var server = new ProcessBuilder(
                Program.TEMPORAL.path(),
                "server",
                "start-dev",
                "--headless",
                "--disable-config-env",
                "--disable-config-file",
                "--ip=" + Loopback.HOST,
                "--port=" + port);
        SETTINGS.forEach(setting -> server.command().add("--dynamic-config-value=" + setting));
        server.environment().put("TEMPORAL_VERSION_CHECK_DISABLED", "1");
        Path output = folder.resolve("temporal.out");
        return Child.start(server, output).awaitReady(() -> announces(output, port));
    }

    /** It prints its address once all its services are up, which is later than it starts to listen. */
    private static boolean announces(Path output, int port) {
        try (Stream<String> lines = Files.lines(output)) {
            return lines.anyMatch(line -> line.contains("Server:") && line.endsWith(":" + port));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
