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

    record Rejection(int status, ObjectNode body) {}

    static Optional<Wire> serving(String path) {
        if (path.endsWith("/chat/completions")) {
            return Optional.of(new OpenAiWire());
        }
        if (path.endsWith("/messages")) {
            return Optional.of(new AnthropicWire());
        }
        return path.endsWith(GeminiWire.METHOD) ? Optional.of(new GeminiWire()) : Optional.empty();
    }

    Prompt read(String path, JsonNode body);

    ObjectNode completion(SimulatedCall call, Finish finish, String text, long tokensOut);

    ObjectNode toolCall(SimulatedCall call, String id, String name, String arguments, long tokensOut);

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
