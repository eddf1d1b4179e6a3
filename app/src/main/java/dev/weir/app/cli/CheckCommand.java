package dev.weir.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Connection;
import dev.weir.app.runtime.Instance;
import dev.weir.app.runtime.Registries;
import dev.weir.client.SchemaRegistry;
import dev.weir.connectors.provider.Embedded;
import dev.weir.connectors.provider.Invocation;
import dev.weir.connectors.provider.ProviderClient;
import dev.weir.connectors.tool.ToolClient;
import dev.weir.connectors.vector.VectorStores;
import dev.weir.connectors.vector.Vectors;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Reply;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        header = "Validate the configuration.",
        description = "Gives the file, the line and a suggestion for each mistake.",
        footer = {"%nExample:", "  weir check --connect"})
final class CheckCommand extends Action {
    private static final Conversation GREETING =
            new Conversation(null, List.of(ChatMessage.user("Reply with OK.")), List.of(), null, false);

    /** Each of these shows that the key and the model's name were accepted. */
    private static final Set<Outcome> REACHED =
            EnumSet.of(Outcome.SUCCESS, Outcome.TRUNCATED, Outcome.EMPTY_ANSWER, Outcome.RATE_LIMIT);

    @Option(
            names = "--connect",
            description =
                    "Also try the broker, the schema registry, the MCP servers, the vector database, and each model with one call of a few tokens. It calls no tool.")
    boolean connect;

    CheckCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, InterruptedException, IOException {
        Config config = loadConfig();
        say(
                "%s is valid. Tasks: %s.",
                configFile, String.join(", ", config.tasks().keySet()));
        if (!connect) {
            return Weir.DONE;
        }
        boolean modelsAnswer = tryModels(config);
        boolean registryAnswers = tryRegistry(config);
        boolean toolsAnswer = tryMcp(config);
        boolean vectorsAnswer = tryVectors(config);
        return tryBroker(config) && modelsAnswer && registryAnswers && toolsAnswer && vectorsAnswer
                ? Weir.DONE
                : Weir.CANNOT_RUN;
    }

    private boolean tryModels(Config config) {
        Vertx vertx = Instance.newVertx();
        try {
            var client = new ProviderClient(vertx, config.limits(), Clock.systemUTC());
            Map<String, Future<Reply>> calls = new LinkedHashMap<>();
            for (Model model : config.models().values()) {
                var invocation = new Invocation(model, GREETING, new JsonText("{}"), 16, false);
                long timeoutMs = Math.min(30_000, model.timeout().toMillis());
                boolean embeds =
                        config.vectors() != null && config.vectors().model().equals(model.name());
                calls.put(
                        model.name(),
                        embeds
                                ? client.embed(model, List.of("Hello"), timeoutMs)
                                        .map(Embedded::reply)
                                : client.call(invocation, timeoutMs));
            }

            boolean all = true;
            for (Map.Entry<String, Future<Reply>> call : calls.entrySet()) {
                Reply reply = call.getValue().await();
                boolean reached = REACHED.contains(reply.outcome());
                say(
                        "model %s: %s",
                        call.getKey(), reached ? "ok" : reply.outcome().label() + ": " + reply.error());
                all &= reached;
            }
            return all;
        } finally {
            vertx.close().await();
        }
    }

    private boolean tryMcp(Config config) throws IOException {
        // With no saved copy to fall back on, a server must answer.
        Path empty = Files.createTempDirectory("weir-check");
        Vertx vertx = Instance.newVertx();
        try (var tools = new ToolClient(config, vertx, Clock.systemUTC())) {
            tools.described(empty.resolve("tools.json"), terminal.err()::println).values().stream()
                    .filter(tool -> tool.mcp() != null
                            && requireNonNull(config.tools().get(tool.name())).parameters() == null)
                    .forEach(tool -> say("tool %s: ok", tool.name()));
            return true;
        } catch (IOException e) {
            terminal.err().println(e.getMessage());
            return false;
        } finally {
            vertx.close().await();
            MoreFiles.deleteRecursively(empty, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private boolean tryVectors(Config config) {
        try (Vectors vectors = VectorStores.of(config)) {
            if (vectors != null) {
                vectors.check();
                say("vectors: ok");
            }
            return true;
        } catch (SQLException e) {
            terminal.err().println(CannotRun.of("vectors", e).getMessage());
            return false;
        }
    }

    private boolean tryRegistry(Config config) {
        SchemaRegistry registry = Registries.of(config);
        if (registry == null) {
            return true;
        }
        try {
            var _ = registry.schema(1);
            say("schema registry %s: ok", registry);
            return true;
        } catch (SchemaRegistry.Failure e) {
            terminal.err().println(e.getMessage());
            return false;
        }
    }

    private boolean tryBroker(Config config) throws InterruptedException {
        String servers = config.kafka().bootstrapServers();
        if (servers == null) {
            return true;
        }
        try (Admin admin = Connection.cluster(config, servers).admin()) {
            admin.describeCluster().clusterId().get();
            say("kafka %s: ok", servers);
            return true;
        } catch (ExecutionException | KafkaException e) {
            terminal.err().println(CannotRun.of("kafka " + servers, e).getMessage());
            return false;
        }
    }
}
