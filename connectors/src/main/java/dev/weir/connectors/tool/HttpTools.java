package dev.weir.connectors.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.net.PercentEscaper;
import dev.weir.connectors.provider.ConnectionOptions;
import dev.weir.connectors.provider.Exchange;
import dev.weir.connectors.provider.Lanes;
import dev.weir.connectors.provider.ReplySpace;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.agent.ToolRequest;
import dev.weir.policy.config.Tool;
import dev.weir.policy.config.Webhook;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import java.time.Clock;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Posts calls to HTTP tools. Only the body comes from the model. Thread-safe. */
final class HttpTools {
    private static final int LEAST_READ_BYTES = 1 << 20;
    private static final int MOST_READ_BYTES = 1 << 30;
    private static final PercentEscaper ID = new PercentEscaper("-._~", false);
    /** A key is opaque, so it is changed only where a header could not hold it. */
    private static final PercentEscaper KEY = new PercentEscaper("-._~!#$&'()*+,/:;=?@[]|", false);

    private record Route(boolean secure, boolean pooled) {}

    private final Vertx vertx;
    private final Clock clock;
    private final Map<Route, Lanes> lanes;

    HttpTools(Vertx vertx, Clock clock) {
        this.vertx = vertx;
        this.clock = clock;
        this.lanes = Stream.of(true, false)
                .flatMap(secure -> Stream.of(new Route(secure, true), new Route(secure, false)))
                .collect(Collectors.toMap(route -> route, route -> new Lanes(vertx, () -> options(route))));
    }

    Future<ToolReply> call(Tool tool, ToolRequest request, long timeoutMs, Replies replies) {
        RequestOptions options;
        try {
            options = post(requireNonNull(tool.http()), request);
        } catch (RuntimeException e) {
            var verdict = new Verdict(Outcome.BAD_REQUEST, Circumstance.NEVER_SENT);
            return Future.succeededFuture(
                    replies.failed(verdict, null, "the call cannot be written: " + e.getMessage(), 0));
        }
        // More is read than kept, since JSON shrinks without its spaces, and an envelope must be whole to be known.
        int readBytes = (int) Math.min(MOST_READ_BYTES, Math.max(LEAST_READ_BYTES, 2L * tool.maxResultBytes()));
        // A call written to a kept connection just as the server closes it looks like one that may have acted.
        var route = new Route(options.isSsl(), tool.effects().idempotent());
        return new Exchange<>(vertx, new HttpResults(replies, clock), readBytes, timeoutMs, new ReplySpace(0).claim())
                .start(
                        requireNonNull(lanes.get(route)),
                        options,
                        request.arguments().text().getBytes(UTF_8));
    }

    void close() {
        lanes.values().forEach(Lanes::close);
    }

    private static HttpClientOptions options(Route route) {
        HttpClientOptions options =
                route.secure() ? ConnectionOptions.secure(System.getenv()) : ConnectionOptions.plain();
        return route.pooled()
                ? options
                : options.setKeepAlive(false).setUseAlpn(false).setProtocolVersion(HttpVersion.HTTP_1_1);
    }

    private static RequestOptions post(Webhook address, ToolRequest request) {
        MultiMap headers = HttpHeaders.headers()
                .set("Content-Type", "application/json")
                .set("Accept", "application/json, */*;q=0.5")
                .set("Accept-Encoding", "identity")
                .set("User-Agent", "weir");
        address.headers().forEach(headers::set);
        headers.set("Idempotency-Key", KEY.escape(request.idempotencyKey()));
        identify(headers, "Weir-Request-Id", request.requestId());
        identify(headers, "Weir-Tenant-Id", request.tenantId());
        identify(headers, "Weir-User-Id", request.userId());
        identify(headers, "Weir-Session-Id", request.sessionId());
        return new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(address.url().toASCIIString())
                .setHeaders(headers)
                .setFollowRedirects(false);
    }

    private static void identify(MultiMap headers, String name, @Nullable String id) {
        if (id != null) {
            headers.set(name, ID.escape(id));
        }
    }
}
