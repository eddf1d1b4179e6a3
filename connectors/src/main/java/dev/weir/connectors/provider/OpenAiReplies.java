package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Replies from OpenAI's chat completions, and from the servers that imitate them. */
final class OpenAiReplies implements ReplyReader {
    private static final Map<String, Outcome> FINISH_REASONS = Map.ofEntries(
            Map.entry("stop", Outcome.SUCCESS),
            Map.entry("tool_calls", Outcome.SUCCESS),
            Map.entry("function_call", Outcome.SUCCESS),
            Map.entry("eos", Outcome.SUCCESS),
            Map.entry("eos_token", Outcome.SUCCESS),
            Map.entry("end_turn", Outcome.SUCCESS),
            Map.entry("stop_sequence", Outcome.SUCCESS),
            Map.entry("length", Outcome.TRUNCATED),
            Map.entry("model_length", Outcome.TRUNCATED),
            Map.entry("max_tokens", Outcome.TRUNCATED),
            Map.entry("content_filter", Outcome.SAFETY_REFUSAL),
            Map.entry("malformed_function_call", Outcome.INVALID_TOOL_CALL),
            Map.entry("error", Outcome.PROVIDER_ERROR),
            Map.entry("abort", Outcome.PROVIDER_ERROR),
            Map.entry("insufficient_system_resource", Outcome.PROVIDER_ERROR));

    @Override
    public JsonNode error(JsonNode body) {
        if (body.path("object").asText().equals("error")) {
            return body;
        }
        return body.hasNonNull("error")
                ? body.path("error")
                : body.path("choices").path(0).path("error");
    }

    @Override
    public Completion completion(JsonNode body) {
        if (!body.path("choices").isArray()) {
            return Completion.MALFORMED;
        }
        JsonNode choice = body.path("choices").path(0);
        JsonNode message = choice.path("message");
        String refusal = message.path("refusal").asText("") + chunks(message.path("content"), "refusal");
        if (!refusal.isBlank()) {
            return Completion.failed(Outcome.SAFETY_REFUSAL, "the model refused: " + refusal);
        }
        JsonNode content = message.path("content");
        String finish = choice.path("finish_reason").asText("").toLowerCase(Locale.ROOT);
        return Completion.of(
                        finish,
                        FINISH_REASONS,
                        content.isTextual() ? content.textValue() : chunks(content, "text"),
                        toolCalls(message))
                .reasonedBy(OpenAiReasoning.of(message));
    }

    /** Mistral sends content as typed chunks, with the model's thinking among them. */
    private static String chunks(JsonNode content, String type) {
        if (!content.isArray()) {
            return "";
        }
        return content.valueStream()
                .filter(chunk -> chunk.path("type").asText().equals(type))
                .map(chunk -> chunk.path(type).asText(""))
                .collect(Collectors.joining());
    }

    private static List<Part.ToolCall> toolCalls(JsonNode message) {
        var calls = new ArrayList<Part.ToolCall>();
        for (JsonNode call : message.path("tool_calls")) {
            calls.add(toolCall(call, call.path("function")));
        }
        JsonNode legacy = message.path("function_call");
        if (calls.isEmpty() && legacy.isObject()) {
            calls.add(toolCall(legacy, legacy));
        }
        return calls;
    }

    private static Part.ToolCall toolCall(JsonNode call, JsonNode function) {
        JsonNode signature = call.path("extra_content").path("google").path("thought_signature");
        return ToolCalls.read(call.path("id"), function.path("name"), function.path("arguments"), signature);
    }

    @Override
    public @Nullable Usage usage(JsonNode body) {
        JsonNode usage = body.path("usage");
        if (!usage.hasNonNull("prompt_tokens")) {
            return null;
        }
        long input = Numbers.tokens(usage, "prompt_tokens");
        long cached = Math.max(
                Numbers.tokens(usage.path("prompt_tokens_details"), "cached_tokens"),
                Numbers.tokens(usage, "prompt_cache_hit_tokens"));
        // Some compatible servers count reasoning only in the total.
        long output =
                Math.max(Numbers.tokens(usage, "completion_tokens"), Numbers.tokens(usage, "total_tokens") - input);
        return new Usage(input, Math.min(cached, input), output);
    }
}
