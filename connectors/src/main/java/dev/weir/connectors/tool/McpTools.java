package dev.weir.connectors.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.agent.ToolRequest;
import dev.weir.policy.config.McpServer;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.modelcontextprotocol.spec.McpSchema;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls the tools of MCP servers, over one session for each, which is opened when it is first needed. Thread-safe. */
final class McpTools {
    /** Between two starts, so that a program which crashes at once is not started for every call. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final int MAX_PAGES = 1_000;

    private record Latest(McpSession session, long opensAtNanos) {}

    private final Map<String, Latest> latest = new HashMap<>();
    /** Includes those that are replaced and not yet gone. */
    private final Set<McpSession> sessions = ConcurrentHashMap.newKeySet();

    private boolean closed;

    Future<ToolReply> call(Tool.Mcp tool, ToolRequest request, long timeoutMs, Replies replies) {
        Map<String, Object> params =
                Map.of("name", tool.tool(), "arguments", request.arguments(), "_meta", meta(request));
        Promise<ToolReply> reply = Promise.promise();
        request(tool.server(), McpSchema.METHOD_TOOLS_CALL, params, Duration.ofMillis(timeoutMs))
                .map(result -> McpResults.read(result, replies))
                .onErrorResume(error -> Mono.just(McpFault.of(error).reply(replies)))
                .subscribe(reply::complete);
        return reply.future();
    }

    /** The server's entries for its tools, by name. Fails only with an {@link McpFault}. */
    Mono<ObjectNode> list(McpServer server, Duration timeout) {
        return request(server, McpSchema.METHOD_TOOLS_LIST, Map.of(), timeout)
                .expand(page -> {
                    String cursor = page.path("nextCursor").asText("");
                    return cursor.isEmpty()
                            ? Mono.empty()
                            : request(server, McpSchema.METHOD_TOOLS_LIST, Map.of("cursor", cursor), timeout);
                })
                .take(MAX_PAGES)
                .flatMapIterable(page -> page.path("tools"))
                .collect(
                        Json.MAPPER::createObjectNode,
                        (tools, tool) -> tools.set(tool.path("name").asText(), tool))
                .timeout(
                        timeout,
                        Mono.error(() -> new McpFault(Verdict.LOST, "no list within " + timeout.toSeconds() + " s")));
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        List<McpSession> open = List.copyOf(sessions);
        open.forEach(session -> session.end("Weir is stopping"));
        Flux.fromIterable(open).flatMap(McpSession::gone).then().toFuture().join();
    }

    private Mono<JsonNode> request(McpServer server, String method, Object params, Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            return Mono.error(new McpFault(new Verdict(Outcome.TIMEOUT, Circumstance.NEVER_SENT), "no time was left"));
        }
        return Mono.defer(() -> session(server).request(method, params, timeout));
    }

    private synchronized McpSession session(McpServer server) {
        if (closed) {
            throw new McpFault(Verdict.UNREACHED, "Weir is stopping");
        }
        Latest last = latest.get(server.name());
        if (last != null && last.session().takesRequests()) {
            return last.session();
        }
        long now = System.nanoTime();
        long pause = last == null ? 0 : Math.max(0, last.opensAtNanos() + PAUSE.toNanos() - now);
        var session = new McpSession(server);
        latest.put(server.name(), new Latest(session, now + pause));
        sessions.add(session);
        session.gone().subscribe(null, null, () -> sessions.remove(session));
        session.open(Duration.ofNanos(pause));
        return session;
    }

    private static Map<String, @Nullable String> meta(ToolRequest request) {
        Map<String, @Nullable String> meta = new LinkedHashMap<>();
        meta.put("weir/idempotency_key", request.idempotencyKey());
        meta.put("weir/request_id", request.requestId());
        meta.put("weir/tenant_id", request.tenantId());
        meta.put("weir/user_id", request.userId());
        meta.put("weir/session_id", request.sessionId());
        meta.values().removeIf(Objects::isNull);
        return meta;
    }
}
