package dev.weir.connectors.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.check.OutputSchema;
import dev.weir.policy.config.McpServer;
import dev.weir.policy.config.Tool;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Completes tools with their servers' descriptions and schemas. What a server says of side effects is not read. */
record Descriptions(McpTools mcp, SavedListings saved, Consumer<String> notices) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** {@code silence} is why the server did not answer, and null if {@code tools} is its answer. */
    private record Listing(JsonNode tools, @Nullable String silence) {}

    Map<String, Tool> complete(Map<String, Tool> tools) throws IOException {
        Map<String, CompletableFuture<Listing>> asked = new LinkedHashMap<>();
        ObjectNode kept = saved.read();
        for (Tool tool : tools.values()) {
            if (tool.mcp() != null && tool.parameters() == null) {
                McpServer server = tool.mcp().server();
                asked.computeIfAbsent(server.name(), name -> ask(server, kept.path(name)));
            }
        }
        Map<String, Tool> complete = new LinkedHashMap<>();
        for (Tool tool : tools.values()) {
            CompletableFuture<Listing> listing =
                    tool.mcp() == null ? null : asked.get(tool.mcp().server().name());
            complete.put(tool.name(), listing == null ? tool : described(tool, listing.join()));
        }
        ObjectNode answers = Json.MAPPER.createObjectNode();
        asked.forEach((server, answer) -> {
            Listing listing = answer.join();
            if (listing.silence() == null) {
                answers.set(server, listing.tools());
            } else {
                notices.accept(
                        listing.silence() + ". Its tools are described as they were saved in " + saved.file() + ".");
            }
        });
        if (!answers.isEmpty()) {
            save(kept.setAll(answers));
        }
        return complete;
    }

    private CompletableFuture<Listing> ask(McpServer server, JsonNode savedTools) {
        return mcp.list(server, PATIENCE)
                .map(tools -> new Listing(tools, null))
                .onErrorResume(error -> Mono.just(new Listing(
                        savedTools,
                        "MCP server " + server.name() + " did not list its tools: "
                                + ToolSecrets.of(server)
                                        .cleanError(McpFault.of(error).detail()))))
                .toFuture();
    }

    private void save(ObjectNode listings) {
        try {
            saved.write(listings);
        } catch (IOException e) {
            notices.accept("The descriptions of MCP tools cannot be saved in " + saved.file() + ": " + e);
        }
    }

    private static Tool described(Tool tool, Listing listing) throws IOException {
        Tool.Mcp remote = requireNonNull(tool.mcp());
        JsonNode entry = listing.tools().path(remote.tool());
        if (entry.isMissingNode() && listing.silence() == null) {
            throw misfit(tool, "has no tool named " + remote.tool(), listing);
        }
        String description = entry.path("description").textValue();
        if (tool.parameters() != null) {
            return tool.describedAs(description, tool.parameters());
        }
        if (entry.isMissingNode()) {
            throw new IOException(listing.silence() + ". No saved copy describes tools." + tool.name()
                    + ". Write its `parameters` in the file, and Weir need not ask the server.");
        }
        try {
            return tool.describedAs(description, schema(entry.path("inputSchema")));
        } catch (IllegalArgumentException e) {
            throw misfit(
                    tool,
                    "gives " + remote.tool() + " a schema that cannot be used (" + e.getMessage()
                            + "), so write its `parameters` in the file",
                    listing);
        }
    }

    private static JsonText schema(JsonNode told) {
        if (!(told instanceof ObjectNode object)
                || !told.path("type").asText("object").equals("object")) {
            throw new IllegalArgumentException("it does not describe an object");
        }
        // Providers want the type said, as it is for a schema from the file.
        return OutputSchema.compile(JsonText.of(
                        object.has("type") ? object : object.deepCopy().put("type", "object")))
                .text();
    }

    private static IOException misfit(Tool tool, String problem, Listing listing) {
        String names = listing.tools().propertyStream().map(Map.Entry::getKey).collect(Collectors.joining(", "));
        return new IOException("tools." + tool.name() + ": MCP server "
                + requireNonNull(tool.mcp()).server().name() + " " + problem + ". It has "
                + (names.isEmpty() ? "no tools" : names) + ".");
    }
}
