package dev.weir.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** OpenAI's chat completions and embeddings. */
final class OpenAiWire implements Wire {
    static final String EMBED = "/embeddings";

    @Override
    public Prompt read(String path, JsonNode body) {
        var system = new ArrayList<String>();
        var turns = new ArrayList<String>();
        for (JsonNode message : body.path("messages")) {
            String role = message.path("role").asText();
            (role.equals("system") || role.equals("developer") ? system : turns).add(Trees.text(message));
        }
        if (path.endsWith(EMBED)) {
            JsonNode input = body.path("input");
            (input.isTextual() ? List.of(input) : input).forEach(text -> turns.add(text.asText()));
        }
        return new Prompt(
                body.path("model").asText(),
                String.join("\n", system),
                turns,
                body.path("response_format").path("json_schema").path("schema"),
                body.path(body.has("max_completion_tokens") ? "max_completion_tokens" : "max_tokens"));
    }

    @Override
    public ObjectNode completion(SimulatedCall call, Finish finish, String text, long tokensOut) {
        ObjectNode message = Trees.object().put("role", "assistant");
        if (finish == Finish.REFUSAL) {
            message.putNull("content").put("refusal", "I cannot help with that.");
        } else {
            message.put("content", text).putNull("refusal");
        }
        return envelope(call, message, finish == Finish.LENGTH ? "length" : "stop", tokensOut);
    }

    @Override
    public ObjectNode toolCalls(SimulatedCall call, List<ToolCall> calls, long tokensOut) {
        ObjectNode message = Trees.object().put("role", "assistant").putNull("content");
        ArrayNode entries = message.putArray("tool_calls");
        for (ToolCall each : calls) {
            entries.addObject()
                    .put("id", "call_" + each.id())
                    .put("type", "function")
                    .putObject("function")
                    .put("name", each.name())
                    .put("arguments", each.arguments());
        }
        return envelope(call, message, "tool_calls", tokensOut);
    }

    @Override
    public ObjectNode embeddings(SimulatedCall call, List<float[]> vectors) {
        ObjectNode body = Trees.object().put("object", "list").put("model", call.model());
        ArrayNode data = body.putArray("data");
        for (int index = 0; index < vectors.size(); index++) {
            data.addObject().put("object", "embedding").put("index", index).putPOJO("embedding", vectors.get(index));
        }
        body.putObject("usage").put("prompt_tokens", call.tokensIn()).put("total_tokens", call.tokensIn());
        return body;
    }

    private static ObjectNode envelope(SimulatedCall call, ObjectNode message, String finish, long tokensOut) {
        ObjectNode body = Trees.object()
                .put("id", "chatcmpl-simulated")
                .put("object", "chat.completion")
                .put("created", call.atMillis() / 1000)
                .put("model", call.model());
        body.putArray("choices")
                .addObject()
                .put("index", 0)
                .put("finish_reason", finish)
                .set("message", message);
        body.putObject("usage")
                .put("prompt_tokens", call.tokensIn())
                .put("completion_tokens", tokensOut)
                .put("total_tokens", call.tokensIn() + tokensOut);
        return body;
    }

    @Override
    public Rejection rejection(Failure failure, Duration retryAfter) {
        String invalid = "invalid_request_error";
        return switch (failure) {
            case SERVER_ERROR -> error(500, "server_error", null, "The server had an error.");
            case RATE_LIMIT -> error(429, "requests", "rate_limit_exceeded", "Rate limit reached.");
            case QUOTA -> error(429, "insufficient_quota", "insufficient_quota", "The account's quota is used up.");
            case UNAUTHORIZED -> error(401, invalid, "invalid_api_key", "The API key is not correct.");
            case CONTEXT_OVERFLOW ->
                error(400, invalid, "context_length_exceeded", "The messages do not fit the context.");
            case MODEL_NOT_FOUND -> error(404, invalid, "model_not_found", "The model does not exist.");
            case BAD_REQUEST -> error(400, invalid, null, "The request is not valid.");
        };
    }

    private static Rejection error(int status, String type, @Nullable String code, String message) {
        ObjectNode body = Trees.object();
        body.putObject("error")
                .put("message", message)
                .put("type", type)
                .putNull("param")
                .put("code", code);
        return new Rejection(status, body);
    }

    @Override
    public Map<String, String> waitHeaders(Duration wait) {
        var headers = new HashMap<>(Wire.super.waitHeaders(wait));
        headers.put("retry-after-ms", Long.toString(wait.toMillis()));
        return headers;
    }
}
