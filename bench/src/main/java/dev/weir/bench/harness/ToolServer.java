package dev.weir.bench.harness;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.function.Function;

/** HTTP tools on loopback, each at the path of its name. */
public final class ToolServer implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int ACCEPT_BACKLOG = 65_535;

    /** {@code key} is the idempotency key, and empty if none was sent. */
    public record Call(String tool, Planner.Arguments arguments, String key) {}

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final int port;

    /**
     * {@code tools} acts on a call as it arrives, on the server's one thread, and gives the JSON of the reply. That is
     * held back for {@code latency}, in which a caller that dies cannot know what happened.
     */
    public ToolServer(Duration latency, Function<Call, String> tools) {
        port = vertx.createHttpServer(
                        new HttpServerOptions().setAcceptBacklog(ACCEPT_BACKLOG).setHttp2ClearTextEnabled(false))
                .requestHandler(request ->
                        request.body().onSuccess(body -> reply(request, tools.apply(read(request, body)), latency)))
                .listen(0, HOST)
                .await()
                .actualPort();
    }

    public String url(String tool) {
        return "http://" + HOST + ":" + port + "/" + tool;
    }

    /** A tool that takes the planner's arguments, with more settings. */
    public Setup setup(String tool, String settings) {
        return Setup.EMPTY.tool(
                tool,
                "description: %s, parameters: %s, http: \"%s\", %s"
                        .formatted(tool, Planner.Arguments.SCHEMA, url(tool), settings));
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private static Call read(HttpServerRequest request, Buffer body) {
        return new Call(
                request.path().substring(1),
                Json.read(body.getBytes(), Planner.Arguments.class),
                requireNonNullElse(request.getHeader("Idempotency-Key"), ""));
    }

    private void reply(HttpServerRequest request, String json, Duration latency) {
        HttpServerResponse response = request.response().putHeader("content-type", "application/json");
        if (latency.isZero()) {
            response.end(json);
        } else {
            vertx.setTimer(latency.toMillis(), timer -> response.end(json));
        }
    }
}
