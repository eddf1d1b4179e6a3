package dev.weir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.http.Service;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Duty;
import dev.weir.model.Json;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A service for both examples, with their provider and tools, in a folder that goes afterwards. */
final class BothExamples {
    private BothExamples() {}

    interface Use {
        /** The service has not been started. */
        void of(Service service) throws IOException;
    }

    static void serve(int port, Consumer<String> notices, CompletableFuture<?> stop, Use use)
            throws IOException, ConfigException {
        try (var example = Example.unpack("invoices", new Weather(Instant.now()), "invoice.schema.json");
                var tools = new ToolServer(0, Set.of("create_ticket"), _ -> {});
                DataDir data = DataDir.claim(example.dataDir())) {
            Files.write(example.folder().resolve("weir.yaml"), configuration(port));
            try (var service = new Service(
                    example.config(Map.of("SUPPORT_TOOLS_URL", tools.url())), data, 0, Duty.Role.ALL, notices, stop)) {
                use.of(service);
            }
        }
    }

    /** As JSON, which is YAML too. */
    private static byte[] configuration(int port) throws IOException {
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
