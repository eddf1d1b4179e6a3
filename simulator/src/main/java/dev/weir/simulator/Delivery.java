package dev.weir.simulator;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** How a body reaches the caller, or fails to. */
@FunctionalInterface
interface Delivery {
    int DRIP_INTERVAL_MS = 100;
    int FLOOD_CHUNK_BYTES = 64 << 10;

    Delivery WHOLE = (vertx, request, body) -> request.response().end(body);

    Delivery NEVER = (vertx, request, body) -> {};

    Delivery DRIP = (vertx, request, body) -> {
        HttpServerResponse response = request.response().setChunked(true);
        long timer = vertx.setPeriodic(DRIP_INTERVAL_MS, tick -> response.write(" "));
        response.closeHandler(closed -> vertx.cancelTimer(timer));
    };

    Delivery HALF = (vertx, request, body) -> request.response()
            .putHeader("content-length", Integer.toString(body.length()))
            .write(body.slice(0, body.length() / 2))
            .onComplete(written -> request.connection().close());

    void send(Vertx vertx, HttpServerRequest request, Buffer body);

    /** Streams filler as fast as the caller reads it, with no length given in advance. */
    static Delivery flood(long bytes) {
        return (vertx, request, body) ->
                pour(vertx, request.response().setChunked(true), Buffer.buffer("x".repeat(FLOOD_CHUNK_BYTES)), bytes);
    }

    private static void pour(Vertx vertx, HttpServerResponse response, Buffer chunk, long left) {
        if (left <= chunk.length()) {
            response.end(chunk.slice(0, (int) left));
        } else {
            // Going back through the event loop lets other calls be served, and keeps the stack flat.
            response.write(chunk)
                    .onSuccess(
                            written -> vertx.runOnContext(next -> pour(vertx, response, chunk, left - chunk.length())));
        }
    }
}
