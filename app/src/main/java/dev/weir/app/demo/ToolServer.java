package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Instance;
import dev.weir.model.Json;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Serves the support desk on loopback, each tool at its name. */
public final class ToolServer implements AutoCloseable {
    /** Long enough for calls that are made side by side to meet. */
    private static final long WORK_MS = 400;

    private final SupportDesk desk = new SupportDesk();
    private final Vertx vertx = Instance.newVertx();
    private final Set<String> failingOnce;
    private final Consumer<Call> log;
    private final int port;
    private int running;

    /** One call, as the server saw it. {@code beside} is how many others were running when it came. */
    public record Call(String tool, JsonNode arguments, String idempotencyKey, int status, int beside) {}

    /** A tool of {@code failingOnce} does its first call's work and then answers 503, which is the worst case for a retry. */
    public ToolServer(int port, Set<String> failingOnce, Consumer<Call> log) throws IOException {
        this.failingOnce = new HashSet<>(failingOnce);
        this.log = log;
        try {
            this.port = vertx.createHttpServer()
                    .requestHandler(request -> request.body().onSuccess(body -> serve(request, body)))
                    .listen(port, Example.HOST)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException | IllegalArgumentException e) {
            vertx.close().await();
            throw CannotRun.of("The tools cannot listen on port " + port, e);
        }
    }

    public String url() {
        return "http://" + Example.HOST + ":" + port;
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void serve(HttpServerRequest request, Buffer body) {
        String tool = request.path().substring(1);
        String key = request.getHeader("Idempotency-Key");
        JsonNode arguments = parse(body);
        if (key == null || !arguments.isObject()) {
            answer(request, 400, Map.of("error", "Post a JSON object, with an Idempotency-Key."));
            return;
        }
        Optional<Map<String, ?>> data = desk.call(tool, arguments, key);
        if (data.isEmpty()) {
            answer(request, 404, Map.of("error", "There is no such tool."));
            return;
        }
        boolean fails = failingOnce.remove(tool);
        var call = new Call(tool, arguments, key, fails ? 503 : 200, running++);
        log.accept(call);
        vertx.setTimer(WORK_MS, timer -> {
            running--;
            answer(request, call.status(), fails ? Map.of("error", "Try again.") : data.get());
        });
    }

    private static JsonNode parse(Buffer body) {
        try {
            return Json.MAPPER.readTree(body.getBytes());
        } catch (IOException e) {
            return Json.MAPPER.missingNode();
        }
    }

    private static void answer(HttpServerRequest request, int status, Map<String, ?> body) {
        request.response()
                .setStatusCode(status)
                .putHeader("content-type", "application/json")
                .end(Buffer.buffer(Json.bytes(body)));
    }
}
