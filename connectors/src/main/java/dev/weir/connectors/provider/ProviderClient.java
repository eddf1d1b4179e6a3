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
import org.jspecify.annotations.Nullable;

/** Calls models, with no thread per call, no retries and no queue. Thread-safe. */
public final class ProviderClient {
    private final Vertx vertx;
    private final Limits limits;
    private final Clock clock;
    private final AnswerFormats formats = new AnswerFormats();
    /** Models come from the configuration, which bounds these maps. */
    private final Map<Model, Endpoint> endpoints = new ConcurrentHashMap<>();

    private final Map<Model, Endpoint> embeddingEndpoints = new ConcurrentHashMap<>();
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
            return Future.succeededFuture(unwritten(model, e));
        }
    }

    /** Makes one call for a vector of each text. The future never fails: every fault is in the {@link Reply}. */
    public Future<Embedded> embed(Model model, List<String> texts, long timeoutMs) {
        try {
            if (texts.isEmpty()) {
                return Future.succeededFuture(new Embedded(neverSent(Outcome.SUCCESS, null), List.of()));
            }
            Dialect dialect = Dialect.of(model.provider().dialect());
            EmbeddingDialect embeddings = EmbeddingDialect.of(model.provider().dialect());
            Endpoint endpoint = embeddingEndpoints.computeIfAbsent(
                    model, key -> Endpoint.of(key, dialect.requests(), embeddings::path));
            byte[] body = Json.bytes(embeddings.body(model, texts));
            var classifier = new Classifier(
                    new EmbeddingReader.Envelope(dialect.replies()), endpoint.secrets(), false, limits, clock);
            var reader = new EmbeddingReader(classifier, embeddings, texts.size());
            RequestOptions request = endpoint.request();
            return new Exchange<>(vertx, reader, reader.maxBytes(), timeoutMs, new ReplySpace(0).claim())
                    .start(request.isSsl() ? secure : plain, request, body);
        } catch (RuntimeException e) {
            return Future.succeededFuture(new Embedded(unwritten(model, e), List.of()));
        }
    }

    private static Reply unwritten(Model model, RuntimeException cause) {
        return neverSent(
                Outcome.BAD_REQUEST,
                Secrets.of(model.provider()).cleanError("the request cannot be written: " + cause.getMessage()));
    }

    private static Reply neverSent(Outcome outcome, @Nullable String error) {
        return new Reply(outcome, null, "", List.of(), null, 0, null, error, Reply.Circumstance.NEVER_SENT);
    }

    /** Closes every connection. Calls in flight, and later ones, end as provider errors. */
    public Future<Void> close() {
        return Future.join(plain.close(), secure.close()).mapEmpty();
    }
}
