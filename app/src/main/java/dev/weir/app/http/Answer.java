package dev.weir.app.http;

import dev.weir.model.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** An HTTP response. */
record Answer(int status, Map<String, String> headers, byte[] body) {
    static Answer json(int status, Object value) {
        return new Answer(status, Map.of("content-type", "application/json"), Json.bytes(value));
    }

    static CompletableFuture<Answer> ok(Object value) {
        return json(200, value).now();
    }

    /** For a command that Kafka has, and that no instance has applied yet. */
    static CompletableFuture<Answer> stored() {
        return json(202, Map.of("status", "stored")).now();
    }

    CompletableFuture<Answer> now() {
        return CompletableFuture.completedFuture(this);
    }

    Answer with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Answer(status, more, body);
    }

    void send(HttpServerResponse response) {
        if (!response.closed() && !response.ended()) {
            headers.forEach(response::putHeader);
            response.setStatusCode(status)
                    .putHeader("x-content-type-options", "nosniff")
                    .putHeader("cache-control", "no-store")
                    .end(Buffer.buffer(body));
        }
    }
}
