package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Usage;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replies from Gemini's generateContent. */
final class GeminiReplies implements ReplyReader {
    private static final Map<String, Outcome> FINISH_REASONS = Map.ofEntries(
            Map.entry("STOP", Outcome.SUCCESS),
            Map.entry("MAX_TOKENS", Outcome.TRUNCATED),
            Map.entry("SAFETY", Outcome.SAFETY_REFUSAL),
            Map.entry("PROHIBITED_CONTENT", Outcome.SAFETY_REFUSAL),
            Map.entry("BLOCKLIST", Outcome.SAFETY_REFUSAL),
            Map.entry("SPII", Outcome.SAFETY_REFUSAL),
            Map.entry("RECITATION", Outcome.SAFETY_REFUSAL),
            Map.entry("MODEL_ARMOR", Outcome.SAFETY_REFUSAL),
            Map.entry("IMAGE_SAFETY", Outcome.SAFETY_REFUSAL),
            Map.entry("IMAGE_PROHIBITED_CONTENT", Outcome.SAFETY_REFUSAL),
            Map.entry("IMAGE_RECITATION", Outcome.SAFETY_REFUSAL),
            Map.entry("MALFORMED_FUNCTION_CALL", Outcome.INVALID_TOOL_CALL),
            Map.entry("UNEXPECTED_TOOL_CALL", Outcome.INVALID_TOOL_CALL));

    @Override
    public Completion completion(JsonNode body) {
        JsonNode blockReason = body.path("promptFeedback").path("blockReason");
        if (blockReason.isTextual() && !blockReason.textValue().endsWith("_UNSPECIFIED")) {
            return Completion.failed(Outcome.SAFETY_REFUSAL, "the provider blocked the prompt")
                    .explainedBy(blockReason);
        }
        if (!body.has("candidates") && !body.has("usageMetadata")) {
            return Completion.MALFORMED;
        }
        JsonNode candidate = body.path("candidates").path(0);
        var texts = new ArrayList<String>();
        var calls = new ArrayList<Part.ToolCall>();
        for (JsonNode part : candidate.path("content").path("parts")) {
            JsonNode call = part.path("functionCall");
            if (call.isObject()) {
                calls.add(ToolCalls.read(
                        call.path("id"), call.path("name"), call.path("args"), part.path("thoughtSignature")));
            } else if (!part.path("thought").asBoolean()) {
                texts.add(part.path("text").asText(""));
            }
        }
        return Completion.of(candidate.path("finishReason").asText(""), FINISH_REASONS, Texts.join(texts, ""), calls)
                .explainedBy(candidate.path("finishMessage"));
    }

    @Override
    public @Nullable Usage usage(JsonNode body) {
        JsonNode usage = body.path("usageMetadata");
        if (!usage.hasNonNull("promptTokenCount")) {
            return null;
        }
        long input = Numbers.tokens(usage, "promptTokenCount") + Numbers.tokens(usage, "toolUsePromptTokenCount");
        long output = Numbers.tokens(usage, "candidatesTokenCount") + Numbers.tokens(usage, "thoughtsTokenCount");
        return new Usage(input, Math.min(input, Numbers.tokens(usage, "cachedContentTokenCount")), output);
    }
}
