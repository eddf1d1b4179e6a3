package dev.weir.bench.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.model.Json;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** The work that every peer does for a request: call the model, parse its reply, and check the answer. Thread-safe. */
final class CheckedCall {
    /** A Vert.x pool scans its connections for each call, so the peers get many small pools, as Weir has. */
    private static final int CALLS_PER_POOL = 256;

    private final JsonNode schemaSource = Json.read(Extraction.SCHEMA, JsonNode.class);
    private final Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(schemaSource);
    private final Map<String, ?> responseFormat =
            Map.of("type", "json_schema", "json_schema", Map.of("name", "answer", "schema", schemaSource));
    private final RequestOptions endpoint;
    private final Context eventLoop;
    private final List<HttpClient> pools;
    /** Used on the event loop only. */
    private int nextPool;

    CheckedCall(String providerUrl, int concurrency) {
        Vertx vertx = Vertx.vertx();
        endpoint = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(providerUrl + "/chat/completions")
                .putHeader("content-type", "application/json");
        eventLoop = vertx.getOrCreateContext();
        // Calls take the pools in turn, however full they are, so each has room to spare.
        var options = new PoolOptions().setHttp1MaxSize(2 * CALLS_PER_POOL);
        pools = Stream.<HttpClient>generate(() -> vertx.createHttpClient(options))
                .limit(concurrency / CALLS_PER_POOL + 1)
                .toList();
    }

    CompletableFuture<JsonNode> ask(String prompt) {
        Map<String, ?> request = Map.of(
                "model",
                Extraction.NAME,
                "messages",
                List.of(Map.of("role", "user", "content", prompt)),
                "response_format",
                responseFormat);
        return send(endpoint, request, reply -> check(message(reply)));
    }

    /** Gives the model's message. One that calls no tool is the answer, and is checked. */
    CompletableFuture<JsonNode> plan(List<?> messages, List<?> tools) {
        Map<String, ?> request = Map.of(
                "model", Extraction.NAME, "messages", messages, "tools", tools, "response_format", responseFormat);
        return send(endpoint, request, reply -> {
            JsonNode message = message(reply);
            if (!message.has("tool_calls")) {
                check(message);
            }
            return message;
        });
    }

    /** Posts the request as JSON. */
    <T> CompletableFuture<T> send(RequestOptions to, Object request, Function<Buffer, T> reader) {
        var body = Buffer.buffer(Json.bytes(request));
        var answer = new CompletableFuture<T>();
        eventLoop.runOnContext(
                start -> post(to, body).map(reader).onComplete(answer::complete, answer::completeExceptionally));
        return answer;
    }

    /** Blocks, and gives the answer as text, which a workflow engine can store. */
    String await(String prompt) {
        return ask(prompt).join().toString();
    }

    private Future<Buffer> post(RequestOptions to, Buffer body) {
        nextPool = (nextPool + 1) % pools.size();
        return pools.get(nextPool)
                .request(to)
                .compose(request -> request.send(body))
                .expecting(HttpResponseExpectation.SC_OK)
                .compose(HttpClientResponse::body);
    }

    private static JsonNode message(Buffer reply) {
        return Json.read(reply.getBytes(), JsonNode.class).at("/choices/0/message");
    }

    private JsonNode check(JsonNode message) {
        String text = message.path("content").asText();
        JsonNode answer = Json.read(text, JsonNode.class);
        var errors = schema.validate(answer);
        if (!errors.isEmpty()) {
            throw new IllegalStateException("the answer does not fit its schema: " + errors);
        }
        return answer;
    }
}
