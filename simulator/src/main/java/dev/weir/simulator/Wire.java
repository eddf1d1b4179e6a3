package dev.weir.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One dialect, from the provider's side. */
interface Wire {
    enum Finish {
        STOP,
        LENGTH,
        REFUSAL
    }

    enum Failure {
        SERVER_ERROR,
        RATE_LIMIT,
        QUOTA,
        UNAUTHORIZED,
        CONTEXT_OVERFLOW,
        MODEL_NOT_FOUND,
        BAD_REQUEST
    }

    /** What a request asks for. {@code schema} and {@code cap} are missing nodes if it has none. */
    record Prompt(String model, String system, List<String> turns, JsonNode schema, JsonNode cap) {}

    record ToolCall(String id, String name, String arguments) {}

    record Rejection(int status, ObjectNode body) {}

    static Optional<Wire> serving(String path) {
        if (path.endsWith("/chat/completions") || path.endsWith(OpenAiWire.EMBED)) {
            return Optional.of(new OpenAiWire());
        }
        if (path.endsWith("/messages")) {
            return Optional.of(new AnthropicWire());
        }
        return path.endsWith(GeminiWire.METHOD) || path.endsWith(GeminiWire.EMBED)
                ? Optional.of(new GeminiWire())
                : Optional.empty();
    }

    static boolean embeds(String path) {
        return path.endsWith(OpenAiWire.EMBED) || path.endsWith(GeminiWire.EMBED);
    }

    /** The texts of a call for embeddings are its turns. */
    Prompt read(String path, JsonNode body);

    ObjectNode completion(SimulatedCall call, Finish finish, String text, long tokensOut);

    ObjectNode toolCalls(SimulatedCall call, List<ToolCall> calls, long tokensOut);

    default ObjectNode embeddings(SimulatedCall call, List<float[]> vectors) {
        throw new IllegalStateException("this dialect has no embeddings");
    }

    Rejection rejection(Failure failure, Duration retryAfter);

    default Map<String, String> waitHeaders(Duration wait) {
        return Map.of("retry-after", Long.toString(wait.plusMillis(999).toSeconds()));
    }

    default Map<String, String> limitHeaders(Allowance allowance, long nowMillis) {
        return Map.of(
                "x-ratelimit-limit-" + allowance.unit(), Long.toString(allowance.limit()),
                "x-ratelimit-remaining-" + allowance.unit(), Long.toString(allowance.remaining()),
                "x-ratelimit-reset-" + allowance.unit(), allowance.resetMs() + "ms");
    }
}
