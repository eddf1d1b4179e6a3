package dev.weir.app.http;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Instance;
import dev.weir.policy.config.HttpSettings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The probes: live until the pipeline has failed, and ready while it takes work. */
public final class Health {
    private Health() {}

    /** Listens until the instance closes, and gives the base URL. */
    public static String listen(Instance instance, HttpSettings settings) {
        CompletableFuture<CannotRun> failure = instance.failure();
        try {
            HttpServer server = instance.vertx()
                    .createHttpServer()
                    .requestHandler(request -> {
                        switch (requireNonNullElse(request.path(), "")) {
                            case "/health/live" -> answer(request, !failure.isDone());
                            case "/health/ready" -> answer(request, instance.isReady() && !failure.isDone());
                            default -> request.response().setStatusCode(404).end();
                        }
                    })
                    .listen(settings.port(), settings.host())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return "http://" + settings.host() + ":" + server.actualPort();
        } catch (CompletionException e) {
            throw CannotRun.of("Cannot listen on " + settings.host() + ":" + settings.port() + " (http.port)", e);
        }
    }

    private static void answer(HttpServerRequest request, boolean up) {
        request.response()
                .setStatusCode(up ? 200 : 503)
                .putHeader("content-type", "application/json")
                .end(up ? "{\"status\":\"up\"}" : "{\"status\":\"down\"}");
    }
}
