package dev.weir.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Anthropic's messages. */
final class AnthropicWire implements Wire {
    @Override
    public Prompt read(String path, JsonNode body) {
        return new Prompt(
                body.path("model").asText(),
                Trees.text(body.path("system")),
                body.path("messages").valueStream().map(Trees::text).toList(),
                body.path("output_config").path("format").path("schema"),
                body.path("max_tokens"));
    }

    @Override
    public ObjectNode completion(SimulatedCall call, Finish finish, String text, long tokensOut) {
        String stopReason = switch (finish) {
            case STOP -> "end_turn";
            case LENGTH -> "max_tokens";
            case REFUSAL -> "refusal";
        };
        ObjectNode body = envelope(call, stopReason, tokensOut);
        ArrayNode content = body.putArray("content");
        if (!text.isEmpty()) {
            content.addObject().put("type", "text").put("text", text);
        }
        return body;
    }

    @Override
    public ObjectNode toolCalls(SimulatedCall call, List<ToolCall> calls, long tokensOut) {
        ObjectNode body = envelope(call, "tool_use", tokensOut);
        ArrayNode content = body.putArray("content");
        for (ToolCall each : calls) {
            content.addObject()
                    .put("type", "tool_use")
                    .put("id", "toolu_" + each.id())
                    .put("name", each.name())
                    .putRawValue("input", new RawValue(each.arguments()));
        }
        return body;
    }

    private static ObjectNode envelope(SimulatedCall call, String stopReason, long tokensOut) {
        ObjectNode body = Trees.object()
                .put("id", "msg_simulated")
                .put("type", "message")
                .put("role", "assistant")
                .put("model", call.model())
                .put("stop_reason", stopReason);
        body.putObject("usage").put("input_tokens", call.tokensIn()).put("output_tokens", tokensOut);
        return body;
    }

    @Override
    public Rejection rejection(Failure failure, Duration retryAfter) {
        String invalid = "invalid_request_error";
        return switch (failure) {
            case SERVER_ERROR -> error(529, "overloaded_error", "Overloaded");
            case RATE_LIMIT -> error(429, "rate_limit_error", "Rate limit reached.");
            case QUOTA -> error(400, invalid, "The credit balance is too low.");
            case UNAUTHORIZED -> error(401, "authentication_error", "The API key is not correct.");
            case CONTEXT_OVERFLOW -> error(400, invalid, "The prompt is too long.");
            case MODEL_NOT_FOUND -> error(404, "not_found_error", "The model does not exist.");
            case BAD_REQUEST -> error(400, invalid, "The request is not valid.");
        };
    }

    private static Rejection error(int status, String type, String message) {
        ObjectNode body = Trees.object().put("type", "error");
        body.putObject("error").put("type", type).put("message", message);
        return new Rejection(status, body);
    }

    @Override
    public Map<String, String> limitHeaders(Allowance allowance, long nowMillis) {
        String prefix = "anthropic-ratelimit-" + allowance.unit();
        return Map.of(
                prefix + "-limit", Long.toString(allowance.limit()),
                prefix + "-remaining", Long.toString(allowance.remaining()),
                prefix + "-reset",
                        Instant.ofEpochMilli(nowMillis + allowance.resetMs()).toString());
    }
}
