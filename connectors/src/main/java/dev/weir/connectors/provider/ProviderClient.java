package dev.weir.connectors.provider;

import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.Model;
import dev.weir.policy.conversation.Reply;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.RequestOptions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls models, with no thread per call, no retries and no queue. Thread-safe. */
public final class ProviderClient {
    private final Vertx vertx;
    private final Limits limits;
    private final Clock clock;
    private final AnswerFormats formats = new AnswerFormats();
    /** Models come from the configuration, which bounds this map. */
    private final Map<Model, Endpoint> endpoints = new ConcurrentHashMap<>();

    private final Lanes plain;
    private final Lanes secure;

    public ProviderClient(Vertx vertx, Limits limits, Clock clock) {
        this.vertx = vertx;
        this.limits = limits;
        this.clock = clock;
        this.plain = new Lanes(vertx, ConnectionOptions::plain);
        this.secure = new Lanes(vertx, () -> ConnectionOptions.secure(System.getenv()));
    }

    /**
     * Makes one call. The future never fails: every fault is a {@link Reply}.
     *
     * @param timeoutMs a deadline over connecting, sending and reading the whole reply
     */
    public Future<Reply> call(Invocation invocation, long timeoutMs) {
        return call(invocation, timeoutMs, new ReplySpace(0).claim());
    }

    /** For one of many calls. The caller releases {@code space} when it is done with the reply. */
    public Future<Reply> call(Invocation invocation, long timeoutMs, ReplySpace.Claim space) {
        Model model = invocation.model();
        try {
            Dialect dialect = Dialect.of(model.provider().dialect());
            Endpoint endpoint = endpoints.computeIfAbsent(model, key -> Endpoint.of(key, dialect.requests()));
            AnswerFormat format = formats.of(invocation, dialect.requests());
            byte[] body = Json.bytes(dialect.requests().body(invocation, format));
            var classifier = new Classifier(dialect.replies(), endpoint.secrets(), format.isNative(), limits, clock);
            RequestOptions request = endpoint.request();
            return new Exchange<>(vertx, classifier, limits.maxBytes(), timeoutMs, space)
                    .start(request.isSsl() ? secure : plain, request, body);
        } catch (RuntimeException e) {
            String error = Secrets.of(model.provider()).cleanError("the request cannot be written: " + e.getMessage());
            return Future.succeededFuture(new Reply(
                    Outcome.BAD_REQUEST, null, "", List.of(), null, 0, null, error, Reply.Circumstance.NEVER_SENT));
        }
    }

    /** Closes every connection. Calls in flight, and later ones, end as provider errors. */
    public Future<Void> close() {
        return Future.join(plain.close(), secure.close()).mapEmpty();
    }
}
