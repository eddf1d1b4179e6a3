package dev.weir.policy.config.load;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.McpServer;
import dev.weir.policy.config.Tool;
import dev.weir.policy.config.Webhook;
import dev.weir.policy.conversation.ToolSpec;
import dev.weir.policy.money.Money;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads {@code mcp_servers} and {@code tools}. Of a server's tools, only those that {@code tools} names can be called. */
record ToolReader(Catalog<McpServer> servers, Set<String> models, SchemaReader schemas, Limits limits) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
    private static final int DEFAULT_RESULT_BYTES = 64 << 10;

    static Catalog<Tool> read(Section file, Set<String> models, SchemaReader schemas, Limits limits) {
        var reader = new ToolReader(
                Catalog.read(file.get("mcp_servers"), (name, server) -> server(name, server, schemas.folder())),
                models,
                schemas,
                limits);
        Map<String, Setting> fallbacks = new LinkedHashMap<>();
        Catalog<Tool> tools = Catalog.read(file.get("tools"), (name, tool) -> {
            fallbacks.put(name, tool.get("fallback"));
            return reader.tool(name, tool);
        });
        tools.sound().forEach((name, tool) -> {
            Setting setting = requireNonNull(fallbacks.get(name));
            tools.find(setting, "tool").flatMap(other -> misfit(tool, other)).ifPresent(setting::reject);
        });
        return tools;
    }

    private static Optional<McpServer> server(String name, Section server, Path folder) {
        List<String> command = server.get("command").items().stream()
                .flatMap(word -> word.text().stream())
                .toList();
        Map<String, String> env = new LinkedHashMap<>();
        server.get("env").entries().forEach((key, value) -> value.text().ifPresent(text -> env.put(key, text)));
        Map<String, String> headers = Addresses.headers(server.get("headers"));
        if (server.get("url").isPresent() == !command.isEmpty()) {
            return server.reject("needs either a command or a url, such as command: [npx, my-server]");
        }
        if (server.get("command").isScalar() && command.getFirst().contains(" ")) {
            return server.get("command")
                    .reject("is run with no shell. Write it as a list of words, such as [npx, my-server]");
        }
        return Optional.of(new McpServer(
                name,
                command,
                env,
                folder.toAbsolutePath(),
                server.get("url")
                        .parsed(Addresses::webhookUrl)
                        .map(url -> new Webhook(url, headers))
                        .orElse(null)));
    }

    private Optional<Tool> tool(String name, Section tool) {
        Tool.Effects effects = effects(tool);
        boolean isHttp = tool.get("http").isPresent();
        Setting description =
                isHttp ? tool.require("description", "Tell the model what the tool is for") : tool.get("description");
        var read = new Tool(
                name,
                description.text().map(String::strip).orElse(null),
                parameters(tool.get("parameters")).orElse(isHttp ? ToolSpec.NO_PARAMETERS : null),
                ChecksReader.rules(tool.get("rules"), Tool.ARGUMENTS),
                Addresses.webhook(tool.get("http")).orElse(null),
                mcp(name, tool.get("mcp")).orElse(null),
                effects,
                tool.get("timeout").positiveDuration().orElse(DEFAULT_TIMEOUT),
                tool.get("retry").section(TaskReader::retry),
                tool.get("limits").section(ModelReader::limits),
                tool.get("circuit").section(ModelReader::circuit),
                Math.min(
                        limits.maxBytes(),
                        tool.get("max_result_bytes").bytes(1, 1).orElse(DEFAULT_RESULT_BYTES)),
                tool.get("cost_usd").decimal(0, 1_000_000).map(Money::fromUsd).orElse(0L),
                onlyForReading(tool.get("cache"), effects)
                        .optionalSection(TaskReader::ttl)
                        .orElse(null),
                tool.get("fallback").text().map(String::strip).orElse(null),
                onlyForReading(tool.get("retry_with_required"), effects).bool().orElse(false));
        if (!ToolSpec.NAME.matcher(name).matches()) {
            return tool.reject(
                    "has a name that models do not take. Use 1 to 64 letters, digits, underscores or hyphens");
        }
        if (models.contains(name)) {
            return tool.reject("has the name of a model, and the two would share a circuit. Rename one");
        }
        return isHttp == tool.get("mcp").isPresent()
                ? tool.reject("needs either http: {url: ...} or mcp: SERVER")
                : Optional.of(read);
    }

    private static Tool.Effects effects(Section tool) {
        boolean sideEffects = tool.get("side_effects").bool().orElse(true);
        return new Tool.Effects(
                sideEffects,
                tool.get("idempotent").bool().orElse(!sideEffects),
                tool.get("approval").bool().orElse(sideEffects),
                tool.get("approval_timeout").positiveDuration().orElse(Duration.ofDays(7)));
    }

    private static Setting onlyForReading(Setting setting, Tool.Effects effects) {
        if (setting.isPresent()
                && !(setting.isScalar()
                        && setting.text().filter("false"::equalsIgnoreCase).isPresent())
                && (effects.sideEffects() || effects.approval() || !effects.idempotent())) {
            setting.reject(
                    "is only for an idempotent tool with no side effects and no approval. Set side_effects: false if it has none");
        }
        return setting;
    }

    private Optional<JsonText> parameters(Setting setting) {
        return schemas.read(setting)
                .map(schema -> schema.text().tree())
                .flatMap(schema -> schema instanceof ObjectNode object
                                && object.path("type").asText("object").equals("object")
                        ? Optional.of(JsonText.of(object.put("type", "object")))
                        : setting.reject("must describe an object. Write {type: object, properties: {...}}"));
    }

    private Optional<Tool.Mcp> mcp(String name, Setting setting) {
        if (setting.isScalar()) {
            return servers.findOptional(setting, "MCP server", "mcp_servers").map(server -> new Tool.Mcp(server, name));
        }
        return setting.optionalSection(mcp -> {
            String remote = mcp.get("tool").text().map(String::strip).orElse(name);
            return servers.findOptional(
                            mcp.require("server", "Name an entry of mcp_servers"), "MCP server", "mcp_servers")
                    .map(server -> new Tool.Mcp(server, remote));
        });
    }

    private static Optional<String> misfit(Tool tool, Tool fallback) {
        if (fallback.name().equals(tool.name())) {
            return Optional.of("is the tool itself. Name another");
        }
        boolean alike = tool.effects().sideEffects() == fallback.effects().sideEffects()
                && tool.effects().approval() == fallback.effects().approval();
        return alike
                ? Optional.empty()
                : Optional.of("must agree with the tool on side_effects and approval, since it runs in its place");
    }
}
