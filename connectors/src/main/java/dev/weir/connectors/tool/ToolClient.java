package dev.weir.connectors.tool;

import dev.weir.connectors.provider.Secrets;
import dev.weir.model.JsonText;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.agent.ToolRequest;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Reply;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Calls tools, with no thread per call and no retries. Thread-safe. */
public final class ToolClient implements AutoCloseable {
    private final Config config;
    private final Clock clock;
    private final HttpTools http;
    private final McpTools mcp = new McpTools();
    /** By tool. Tools come from the configuration, which bounds this map. */
    private final Map<String, Secrets> secrets = new ConcurrentHashMap<>();

    /** Connects to nothing yet. */
    public ToolClient(Config config, Vertx vertx, Clock clock) {
        this.config = config;
        this.clock = clock;
        this.http = new HttpTools(vertx, clock);
    }

    /**
     * Makes one call. The future never fails, and completes on an I/O or timer thread, which must not be blocked.
     *
     * @param timeoutMs a deadline over connecting, sending and reading the result
     */
    public Future<ToolReply> call(Tool tool, ToolRequest request, long timeoutMs) {
        Replies replies = replies(tool);
        return tool.mcp() != null
                ? mcp.call(tool.mcp(), request, timeoutMs, replies)
                : http.call(tool, request, timeoutMs, replies);
    }

    /** Reads {@code body} as it would the tool's own answer, and calls nothing. */
    public ToolReply staged(Tool tool, JsonText body) {
        Replies replies = replies(tool);
        ToolReply stated = replies.stated(body.text(), null, 0);
        ToolReply reply = stated != null ? stated : replies.succeeded(body.text(), null);
        return new ToolReply(reply.outcome(), null, reply.envelope(), 0, Reply.Circumstance.STAGED);
    }

    /**
     * Every tool of the configuration, with what MCP servers say of those that lack {@code parameters}. Blocks for up
     * to a minute.
     *
     * @param savedCopy where the servers' answers are kept, for a start at which one does not answer
     * @throws IOException if a tool cannot be described, with a message for the user
     */
    public Map<String, Tool> described(Path savedCopy, Consumer<String> notices) throws IOException {
        return new Descriptions(mcp, new SavedListings(savedCopy), notices).complete(config.tools());
    }

    /** Waits until the programs that it started have ended. Calls in flight, and later ones, end as provider errors. */
    @Override
    public void close() {
        http.close();
        mcp.close();
    }

    private Replies replies(Tool tool) {
        Secrets hidden = secrets.computeIfAbsent(tool.name(), name -> ToolSecrets.of(tool));
        return new Replies(tool, hidden, config.limits().maxDepth(), clock, clock.millis());
    }
}
