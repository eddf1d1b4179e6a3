package dev.weir.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads each request, asks the script what to do with it, logs it and responds. */
final class CallHandler implements Handler<HttpServerRequest> {
    private static final String BEARER = "Bearer ";

    private final Vertx vertx;
    private final CallLog log;
    private volatile Script script;
    private volatile Script embeddingScript = call -> Response.embeddings(BagOfWords::embed);

    CallHandler(Vertx vertx, CallLog log, Script script) {
        this.vertx = vertx;
        this.log = log;
        this.script = script;
    }

    void script(Script replacement) {
        script = replacement;
    }

    void embeddingScript(Script replacement) {
        embeddingScript = replacement;
    }

    @Override
    public void handle(HttpServerRequest request) {
        Optional<Wire> wire = Wire.serving(request.path());
        if (request.method().equals(HttpMethod.POST) && wire.isPresent()) {
            request.body().onSuccess(body -> serve(request, wire.get(), body));
        } else if (request.method().equals(HttpMethod.GET) && request.path().equals("/stats")) {
            json(request, 200).end(Buffer.buffer(Trees.bytes(log.stats())));
        } else {
            refuse(request, 404, "nothing is served at " + request.method() + " " + request.path());
        }
    }

    private void serve(HttpServerRequest request, Wire wire, Buffer body) {
        try {
            SimulatedCall call = read(request, wire, Trees.MAPPER.readTree(body.getBytes()));
            Script chosen = Wire.embeds(request.path()) ? embeddingScript : script;
            Response response = call.turns().isEmpty() ? Response.badRequest() : chosen.respond(call);
            Response.Rendered rendered = response.render(wire, call);
            // Interned, or the log would hold a copy of the name for each call.
            String model = call.model().intern();
            log.add(new CallRecord(
                    call.atMillis(),
                    model,
                    rendered.status(),
                    call.tokensIn(),
                    rendered.tokensOut(),
                    call.promptHash()));
            long delayMs = response.delay().toMillis();
            if (delayMs > 0) {
                vertx.setTimer(delayMs, timer -> send(request, rendered, response.delivery()));
            } else {
                send(request, rendered, response.delivery());
            }
        } catch (IOException e) {
            refuse(request, 400, "the body is not JSON");
        } catch (RuntimeException | AssertionError e) {
            refuse(request, 500, "the simulator's script failed: " + e);
        }
    }

    private void send(HttpServerRequest request, Response.Rendered rendered, Delivery delivery) {
        if (!request.response().closed()) {
            rendered.headers().forEach(json(request, rendered.status())::putHeader);
            delivery.send(vertx, request, Buffer.buffer(rendered.body()));
        }
    }

    private static SimulatedCall read(HttpServerRequest request, Wire wire, JsonNode body) {
        Wire.Prompt prompt = wire.read(request.path(), body);
        long chars = prompt.system().length()
                + prompt.turns().stream().mapToLong(String::length).sum();
        return new SimulatedCall(
                prompt.model(),
                prompt.system(),
                List.copyOf(prompt.turns()),
                prompt.schema().isObject() ? prompt.schema() : null,
                prompt.cap().isNumber() ? prompt.cap().intValue() : null,
                apiKey(request),
                Tokens.in(chars),
                System.currentTimeMillis(),
                body);
    }

    private static @Nullable String apiKey(HttpServerRequest request) {
        for (String header : List.of("x-api-key", "x-goog-api-key", "api-key", "authorization")) {
            String value = request.getHeader(header);
            if (value != null) {
                return value.startsWith(BEARER) ? value.substring(BEARER.length()) : value;
            }
        }
        return request.getParam("key");
    }

    private static void refuse(HttpServerRequest request, int status, String message) {
        json(request, status).end(Buffer.buffer(Trees.bytes(Map.of("error", Map.of("message", message)))));
    }

    private static HttpServerResponse json(HttpServerRequest request, int status) {
        return request.response().setStatusCode(status).putHeader("content-type", "application/json");
    }
}
