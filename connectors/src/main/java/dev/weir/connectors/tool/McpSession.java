package dev.weir.connectors.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.connectors.provider.Secrets;
import dev.weir.model.Outcome;
import dev.weir.policy.config.McpServer;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * One session with an MCP server, from its handshake to its end. It is never opened again. Thread-safe.
 *
 * <p>It stands on the SDK's session rather than on its client, which shakes hands anew inside a call and so hides
 * whether the call was sent.
 */
final class McpSession {
    private static final Logger LOG = LoggerFactory.getLogger(McpSession.class);
    private static final TypeRef<JsonNode> TREE = new TypeRef<>() {};
    private static final Duration HANDSHAKE = Duration.ofSeconds(60);
    private static final Duration PING = Duration.ofSeconds(30);
    /** Each request has its own deadline. */
    private static final Duration NEVER = Duration.ofDays(365);
    /** Time for requests under way to meet their own, more exact, failure. */
    private static final Duration GRACE = Duration.ofMillis(300);
    /** The SDK holds on to a request that is never answered, and to its connection, until the session ends. */
    private static final int MAX_TIMEOUTS = 500;

    private static final Map<String, McpClientSession.NotificationHandler> IGNORED = Stream.of(
                    "message",
                    "progress",
                    "cancelled",
                    "tools/list_changed",
                    "resources/list_changed",
                    "prompts/list_changed")
            .collect(Collectors.toMap(name -> "notifications/" + name, name -> news -> Mono.empty()));

    private record Agreed(McpClientSession peer, String version) {
        <T> Mono<T> versioned(Mono<T> message) {
            return message.contextWrite(context -> context.put(McpAsyncClient.NEGOTIATED_PROTOCOL_VERSION, version));
        }
    }

    private final McpServer server;
    private final Secrets secrets;
    private final Sinks.One<Agreed> agreed = Sinks.one();
    /** Only ever fails, and with it every request in flight. */
    private final Sinks.One<JsonNode> lost = Sinks.one();

    private final Sinks.Empty<Void> gone = Sinks.empty();
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger timeouts = new AtomicInteger();
    private final AtomicBoolean probing = new AtomicBoolean();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile boolean retired;
    private @Nullable McpClientTransport transport;

    McpSession(McpServer server) {
        this.server = server;
        this.secrets = ToolSecrets.of(server);
    }

    void open(Duration pause) {
        Mono.delay(pause, Schedulers.boundedElastic())
                .then(Mono.fromCallable(this::connect))
                .flatMap(this::shakeHands)
                .timeout(HANDSHAKE)
                .subscribe(agreed::tryEmitValue, error -> fail(McpFault.ofConnecting(error)));
    }

    boolean takesRequests() {
        return !retired;
    }

    /** Completes once the session has ended and its program with it. */
    Mono<Void> gone() {
        return gone.asMono();
    }

    /** Fails only with an {@link McpFault}. */
    Mono<JsonNode> request(String method, Object params, Duration timeout) {
        // Sending and giving up both claim this, so a request that is reported as never sent cannot leave later.
        var claimed = new AtomicBoolean();
        return agreed.asMono()
                .flatMap(with -> claimed.getAndSet(true) ? Mono.never() : send(with, method, params))
                // Once the SDK finds the session lost it sends requests without one, which servers refuse.
                .onErrorMap(error -> retired && McpFault.of(error).hasStatus(400), error -> McpFault.sessionUnknown())
                .timeout(timeout)
                .onErrorMap(error -> error instanceof TimeoutException
                        ? timedOut(claimed.getAndSet(true), timeout)
                        : McpFault.of(error))
                .doFirst(requests::incrementAndGet)
                .doFinally(signal -> {
                    if (requests.decrementAndGet() == 0 && retired) {
                        end("the session was given up");
                    }
                });
    }

    void end(String reason) {
        finish(new McpFault(Verdict.LOST, reason));
    }

    private synchronized @Nullable McpClientTransport connect() throws IOException {
        if (!ended.get()) {
            transport = McpTransports.open(server, secrets, reason -> fail(new McpFault(Verdict.LOST, reason)));
            transport.setExceptionHandler(this::troubled);
        }
        return transport;
    }

    private Mono<Agreed> shakeHands(McpClientTransport over) {
        var peer = new McpClientSession(
                NEVER,
                over,
                Map.of(McpSchema.METHOD_PING, ping -> Mono.just(Map.of())),
                IGNORED,
                connecting -> connecting);
        List<String> versions = over.protocolVersions();
        Map<String, Object> hello = Map.of(
                "protocolVersion", versions.getLast(),
                "capabilities", Map.of(),
                "clientInfo", Map.of("name", "weir", "version", "1"));
        return peer.sendRequest(McpSchema.METHOD_INITIALIZE, hello, TREE)
                .or(lost.asMono())
                .map(answer -> new Agreed(peer, answer.path("protocolVersion").asText()))
                .flatMap(with -> versions.contains(with.version())
                        ? with.versioned(peer.sendNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null))
                                .thenReturn(with)
                        : Mono.error(new McpFault(
                                Verdict.UNREACHED, "the MCP server speaks only version " + with.version())));
    }

    private Mono<JsonNode> send(Agreed with, String method, Object params) {
        return retired
                ? Mono.error(new McpFault(Verdict.UNREACHED, "the session with the MCP server has ended"))
                : with.versioned(with.peer().sendRequest(method, params, TREE)).or(lost.asMono());
    }

    private McpFault timedOut(boolean sent, Duration timeout) {
        if (sent && timeouts.incrementAndGet() >= MAX_TIMEOUTS) {
            retired = true;
        } else if (sent) {
            probe();
        }
        return new McpFault(
                new Verdict(Outcome.TIMEOUT, sent ? Circumstance.UNANSWERED : Circumstance.NEVER_SENT),
                "no " + (sent ? "reply" : "connection") + " within " + timeout.toMillis() + " ms");
    }

    /** The SDK does not say whose stream broke, and one broken stream must not fail the other calls. */
    private void troubled(Throwable error) {
        if (error instanceof McpTransportSessionNotFoundException) {
            failSoon(error);
        } else if (error instanceof IOException || error.getCause() instanceof IOException) {
            probe();
        }
    }

    /** Any answer to a ping, even a refusal, shows that the server is there. */
    private void probe() {
        if (probing.getAndSet(true)) {
            return;
        }
        agreed.asMono()
                .flatMap(with -> send(with, McpSchema.METHOD_PING, Map.of()))
                .timeout(PING)
                .doFinally(signal -> probing.set(false))
                .subscribe(null, error -> {
                    if (error instanceof IOException) {
                        failSoon(error);
                    } else if (error instanceof TimeoutException) {
                        // It may only be busy, so the calls that still wait for it are left to their deadlines.
                        retired = true;
                        if (requests.get() == 0) {
                            fail(new McpFault(Verdict.LOST, "the MCP server has stopped answering"));
                        }
                    }
                });
    }

    private void failSoon(Throwable error) {
        retired = true;
        LOG.debug("The session with MCP server {} is lost: {}", server.name(), error.getClass());
        Mono.delay(GRACE)
                .subscribe(due -> fail(new McpFault(Verdict.LOST, "the session with the MCP server was lost")));
    }

    private void fail(McpFault fault) {
        if (finish(fault)) {
            LOG.warn("No session with MCP server {}: {}", server.name(), secrets.cleanError(fault.detail()));
        }
    }

    /** Only the first ending counts. */
    private boolean finish(McpFault fault) {
        retired = true;
        if (ended.getAndSet(true)) {
            return false;
        }
        agreed.tryEmitError(McpFault.ofConnecting(fault));
        lost.tryEmitError(new McpFault(Verdict.LOST, requireNonNull(fault.getMessage())));
        Mono.defer(this::disconnect)
                .subscribeOn(Schedulers.boundedElastic())
                .timeout(Duration.ofSeconds(5))
                .onErrorComplete()
                .subscribe(null, null, gone::tryEmitEmpty);
        return true;
    }

    private synchronized Mono<Void> disconnect() {
        return transport == null ? Mono.empty() : transport.closeGracefully();
    }
}
