package dev.weir.connectors.executor;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import dev.weir.connectors.provider.ConnectionOptions;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Webhook;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.CourierMessage.Posted;
import dev.weir.policy.protocol.Job;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts to the configured webhooks. Only a 2xx counts as delivered, and no redirect is followed. */
final class Webhooks {
    private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
    private static final long TIMEOUT_MS = 15_000;
    private static final int CONNECTIONS = 512;
    private static final Set<Integer> ABOUT_THE_BODY = Set.of(400, 409, 413, 422);

    private final Config config;
    private final Supplier<HttpClient> plain;
    private final Supplier<HttpClient> secure;

    Webhooks(Config config, Vertx vertx) {
        var pool = new PoolOptions().setHttp1MaxSize(CONNECTIONS);
        this.config = config;
        this.plain = Suppliers.memoize(() -> vertx.createHttpClient(ConnectionOptions.plain(), pool));
        this.secure = Suppliers.memoize(() -> vertx.createHttpClient(ConnectionOptions.secure(System.getenv()), pool));
    }

    /** The future never fails. */
    Future<Posted> post(Job.Post job) {
        Webhook webhook = config.webhook(job.webhook());
        if (webhook == null) {
            return Future.succeededFuture(new Posted(job.id(), "it is no longer configured", false, 0));
        }
        return Future.succeededFuture()
                .compose(start -> request(webhook, job.id().executionId()))
                .compose(request -> request.send(Buffer.buffer(job.json()))
                        .map(response -> answer(job.id(), response))
                        .timeout(TIMEOUT_MS, TimeUnit.MILLISECONDS)
                        .onFailure(fault -> request.reset()))
                // A fault's own words may quote the address, which for Slack is the secret.
                .otherwise(fault ->
                        new Posted(job.id(), "no answer (" + fault.getClass().getSimpleName() + ")", false, 0))
                .onSuccess(posted -> {
                    if (posted.error() != null) {
                        LOG.warn("A post to {} failed, and will be made again: {}", job.webhook(), posted.error());
                    }
                });
    }

    private Future<HttpClientRequest> request(Webhook webhook, String id) {
        var options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(webhook.url().toString())
                .setConnectTimeout(TIMEOUT_MS / 2)
                .setIdleTimeout(TIMEOUT_MS)
                .putHeader("content-type", "application/json")
                .putHeader("idempotency-key", id);
        webhook.headers().forEach(options::putHeader);
        return (options.isSsl() ? secure : plain).get().request(options);
    }

    private static Posted answer(AttemptId id, HttpClientResponse response) {
        Long seconds = Longs.tryParse(requireNonNullElse(response.getHeader("retry-after"), ""));
        return response.statusCode() / 100 == 2
                ? new Posted(id, null, false, 0)
                : new Posted(
                        id,
                        "HTTP " + response.statusCode(),
                        ABOUT_THE_BODY.contains(response.statusCode()),
                        seconds == null ? 0 : TimeUnit.SECONDS.toMillis(seconds));
    }
}
