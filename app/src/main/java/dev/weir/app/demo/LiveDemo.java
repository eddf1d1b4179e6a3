package dev.weir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.http.Service;
import dev.weir.app.ops.Operations;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Duty;
import dev.weir.connectors.Daemons;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Both examples under a steady trickle of requests, for a look at the console. */
public record LiveDemo(Narrator out, Consumer<String> notices, CompletableFuture<?> stop) {
    private static final Duration PACE = Duration.ofMillis(250);

    public void run(int port) throws IOException, ConfigException {
        try (var example = Example.unpack("invoices", new Weather(Instant.now()), "invoice.schema.json");
                var tools = new ToolServer(0, Set.of("create_ticket"), call -> {});
                DataDir data = DataDir.claim(example.dataDir())) {
            Files.write(example.folder().resolve("weir.yaml"), bothExamples(port));
            try (var service = new Service(
                    example.config(Map.of("SUPPORT_TOOLS_URL", tools.url())), data, 0, Duty.Role.ALL, notices, stop)) {
                ScheduledExecutorService timer = Daemons.timer("weir-demo");
                try {
                    if (service.start()) {
                        var traffic = new Traffic();
                        Operations operations = service.operations();
                        var _ = timer.scheduleAtFixedRate(
                                () -> operations.submit(
                                        operations.admission().admit(traffic.next(), null),
                                        Map.of(Headers.TRIGGER, "demo"),
                                        false),
                                0,
                                PACE.toMillis(),
                                TimeUnit.MILLISECONDS);
                        out.tell("Weir is ready. The console is at " + service.url());
                        out.tell(
                                "Both examples run against a simulated provider, whose first model goes down now and then. Ctrl-C stops it.");
                    }
                    service.await(running -> timer.shutdownNow());
                } finally {
                    timer.shutdownNow();
                }
            }
        }
    }

    /** As JSON, which is YAML too. */
    private static byte[] bothExamples(int port) throws IOException {
        var yaml = new Load(LoadSettings.builder().build());
        ObjectNode both = Json.MAPPER.createObjectNode();
        for (String name : List.of(AgentDemo.EXAMPLE, "invoices")) {
            JsonNode example =
                    Json.MAPPER.valueToTree(yaml.loadFromString(new String(Example.read(name, "weir.yaml"), UTF_8)));
            example.forEachEntry((key, section) -> both.withObjectProperty(key).setAll((ObjectNode) section));
        }
        both.withObject("/http").put("port", port);
        both.withObject("/models/quality/circuit").put("probe_after", "10s").put("reopen_for", "10s");
        both.withObject("/tasks/invoice/cache").put("ttl", "1m");
        return Json.bytes(both);
    }
}
