package dev.weir.app.http;

import com.google.common.net.HostAndPort;
import dev.weir.app.CannotRun;
import dev.weir.app.ops.Operations;
import dev.weir.app.runtime.Instance;
import dev.weir.app.signals.Metrics;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.HttpSettings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The HTTP API of one instance. */
final class Server {

    private static final int SENDING_THREADS = 2 * Runtime.getRuntime().availableProcessors();

    /** For calls that wait for the ledger or for the answer to a command, and so must not hold up submissions. */
    private static final int WAITING_THREADS = 128;

    private final HttpServer server;
    private final String host;

    /** Listens until the instance closes. */
    Server(Config config, Instance instance, Operations operations, @Nullable Metrics metrics) {
        HttpSettings settings = config.http();
        Router router = Router.router(instance.vertx());
        CompletableFuture<CannotRun> failure = instance.failure();
        router.get("/health/live").handler(context -> health(!failure.isDone()).send(context.response()));
        router.get("/health/ready")
                .handler(context ->
                        health(instance.isReady() && !failure.isDone()).send(context.response()));
        router.get("/openapi.json")
                .blockingHandler(context -> Answer.json(200, OpenApi.document()).send(context.response()));

        var sending = new Routes(
                router,
                new Access(settings),
                config.limits(),
                instance.vertx().createSharedWorkerExecutor("weir-http-send", SENDING_THREADS),
                instance::reachesKafka);
        Routes waiting = sending.on(instance.vertx().createSharedWorkerExecutor("weir-http-wait", WAITING_THREADS));
        new RequestsApi(operations).addTo(sending, waiting);
        new ChatApi(config, operations).addTo(sending);
        new TriageApi(operations).addTo(waiting);
        new DlqApi(operations).addTo(waiting);
        new CircuitsApi(operations).addTo(waiting);
        new MemoryApi(operations).addTo(waiting);
        new InsightApi(operations).addTo(waiting);
        if (metrics != null) {
            // The other threads may all be waiting for a database that is away.
            new MetricsApi(metrics).addTo(sending);
        }
        Console.addTo(router);
        Optional.ofNullable(config.notices().slackSigningSecret())
                .ifPresent(secret -> new SlackApi(secret, operations, Clock.systemUTC()).addTo(waiting));

        Map.of(
                        400, ApiError.invalid("The path or the query is malformed."),
                        404, new ApiError(404, "not_found", "There is no such endpoint. /openapi.json lists them."),
                        405, new ApiError(405, "method_not_allowed", "The endpoint does not take that method."))
                .forEach((status, error) ->
                        router.errorHandler(status, context -> error.answer().send(context.response())));
        try {
            this.host = settings.host();
            this.server = instance.vertx()
                    .createHttpServer(new HttpServerOptions()
                            .setHandle100ContinueAutomatically(true)
                            .setMaxInitialLineLength(16 << 10))
                    .requestHandler(router)
                    .listen(settings.port(), settings.host())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();

        } catch (CompletionException e) {
            throw CannotRun.of("Cannot listen on " + settings.host() + ":" + settings.port() + " (http.port)", e);
        }
    }

    String url() {
        return "http://" + HostAndPort.fromParts(host, server.actualPort());
    }

    /** Takes no more calls, and waits up to {@code patience} for those that are open to be answered. */
    void awaitAnswers(Duration patience) {
        server.shutdown(patience.toMillis(), TimeUnit.MILLISECONDS)
                .otherwiseEmpty()
                .await();
    }

    private static Answer health(boolean up) {
        return Answer.json(up ? 200 : 503, Map.of("status", up ? "up" : "down"));
    }
}
