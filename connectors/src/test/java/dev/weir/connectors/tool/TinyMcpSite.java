package dev.weir.connectors.tool;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** {@link TinyMcpServer} over streamable HTTP. It answers calls as events, and the rest as plain JSON. */
final class TinyMcpSite implements AutoCloseable {
    final AtomicInteger handshakes = new AtomicInteger();
    final List<HttpServerRequest> calls = new CopyOnWriteArrayList<>();
    final Promise<HttpServerRequest> hanging = Promise.promise();
    volatile String session = "";
    volatile int status = 200;

    private final HttpServer server;

    TinyMcpSite(Vertx vertx) {
        server = vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> handle(request, body.toString())))
                .listen(0, "127.0.0.1")
                .await();
    }

    String entry() {
        return "mcp_servers: {tiny: {url: 'http://127.0.0.1:%d/mcp?a=b', headers: {X-Key: %s}}}\n"
                .formatted(server.actualPort(), Toolbox.SECRET);
    }

    private void handle(HttpServerRequest request, String body) {
        HttpServerResponse response = request.response();
        if (status != 200) {
            response.setStatusCode(status).end();
            return;
        }
        if (body.contains("\"initialize\"")) {
            session = "s" + handshakes.incrementAndGet();
            response.putHeader("mcp-session-id", session);
        } else if (body.isEmpty() || !session.equals(request.getHeader("mcp-session-id"))) {
            response.setStatusCode(404).end();
            return;
        }
        Optional<String> answer = TinyMcpServer.answer(body);
        if (body.contains("tools/call")) {
            calls.add(request);
            Future<Void> begun = response.putHeader("content-type", "text/event-stream")
                    .setChunked(true)
                    .write("id: 1\ndata: \n\n");
            answer.ifPresentOrElse(
                    text -> response.end("data: " + text + "\n\n"),
                    () -> begun.onSuccess(written -> hanging.tryComplete(request)));
        } else {
            response.setStatusCode(answer.isPresent() ? 200 : 202)
                    .putHeader("content-type", "application/json")
                    .end(answer.orElse(""));
        }
    }

    @Override
    public void close() {
        server.close().await();
    }
}
