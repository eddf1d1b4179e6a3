package dev.weir.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.time.Duration;
import java.util.Base64;
import java.util.List;

/** Gemini's generateContent and batchEmbedContents. */
final class GeminiWire implements Wire {
    static final String METHOD = ":generateContent";
    static final String EMBED = ":batchEmbedContents";

    @Override
    public Prompt read(String path, JsonNode body) {
        JsonNode config = body.path("generationConfig");
        return new Prompt(
                path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf(':')),
                Trees.text(body.path("systemInstruction")),
                body.path(path.endsWith(EMBED) ? "requests" : "contents")
                        .valueStream()
                        .map(Trees::text)
                        .toList(),
                config.path(config.has("responseSchema") ? "responseSchema" : "responseJsonSchema"),
                config.path("maxOutputTokens"));
    }

    @Override
    public ObjectNode completion(SimulatedCall call, Finish finish, String text, long tokensOut) {
        String finishReason = switch (finish) {
            case STOP -> "STOP";
            case LENGTH -> "MAX_TOKENS";
            case REFUSAL -> "SAFETY";
        };
        ObjectNode content = Trees.object().put("role", "model");
        if (!text.isEmpty()) {
            content.putArray("parts").addObject().put("text", text);
        }
        return envelope(call, content, finishReason, tokensOut);
    }

    @Override
    public ObjectNode toolCalls(SimulatedCall call, List<ToolCall> calls, long tokensOut) {
        ObjectNode content = Trees.object().put("role", "model");
        ArrayNode parts = content.putArray("parts");
        for (ToolCall each : calls) {
            ObjectNode part = parts.addObject();
            // Of parallel calls, Gemini signs only the first.
            if (parts.size() == 1) {
                part.put(
                        "thoughtSignature",
                        Base64.getEncoder().encodeToString(each.id().getBytes(UTF_8)));
            }
            part.putObject("functionCall").put("name", each.name()).putRawValue("args", new RawValue(each.arguments()));
        }
        return envelope(call, content, "STOP", tokensOut);
    }

    @Override
    public ObjectNode embeddings(SimulatedCall call, List<float[]> vectors) {
        ObjectNode body = Trees.object();
        ArrayNode embeddings = body.putArray("embeddings");
        vectors.forEach(vector -> embeddings.addObject().putPOJO("values", vector));
        return body;
    }

    private static ObjectNode envelope(SimulatedCall call, ObjectNode content, String finishReason, long tokensOut) {
        ObjectNode body = Trees.object().put("modelVersion", call.model());
        body.putArray("candidates")
                .addObject()
                .put("index", 0)
                .put("finishReason", finishReason)
                .set("content", content);
        body.putObject("usageMetadata")
                .put("promptTokenCount", call.tokensIn())
                .put("candidatesTokenCount", tokensOut)
                .put("totalTokenCount", call.tokensIn() + tokensOut);
        return body;
    }

    @Override
    public Rejection rejection(Failure failure, Duration retryAfter) {
        String invalid = "INVALID_ARGUMENT";
        return switch (failure) {
            case SERVER_ERROR -> error(503, "UNAVAILABLE", "The model is overloaded.");
            case RATE_LIMIT -> exhausted("GenerateRequestsPerMinutePerProjectPerModel", retryAfter);
            case QUOTA -> exhausted("GenerateRequestsPerDayPerProjectPerModel", retryAfter);
            case UNAUTHORIZED -> {
                Rejection rejection = error(400, invalid, "The API key is not correct.");
                addDetail(rejection, "ErrorInfo").put("reason", "API_KEY_INVALID");
                yield rejection;
            }
            case CONTEXT_OVERFLOW -> error(400, invalid, "The input token count exceeds the maximum.");
            case MODEL_NOT_FOUND -> error(404, "NOT_FOUND", "The model does not exist.");
            case BAD_REQUEST -> error(400, invalid, "The request is not valid.");
        };
    }

    private static Rejection exhausted(String quotaId, Duration retryAfter) {
        Rejection rejection = error(429, "RESOURCE_EXHAUSTED", "A quota is exceeded.");
        addDetail(rejection, "QuotaFailure").putArray("violations").addObject().put("quotaId", quotaId);
        if (!retryAfter.isZero()) {
            addDetail(rejection, "RetryInfo").put("retryDelay", retryAfter.toSeconds() + "s");
        }
        return rejection;
    }

    private static Rejection error(int status, String name, String message) {
        ObjectNode body = Trees.object();
        body.putObject("error").put("code", status).put("message", message).put("status", name);
        return new Rejection(status, body);
    }

    private static ObjectNode addDetail(Rejection rejection, String type) {
        return rejection
                .body()
                .withArray("/error/details")
                .addObject()
                .put("@type", "type.googleapis.com/google.rpc." + type);
    }
}
