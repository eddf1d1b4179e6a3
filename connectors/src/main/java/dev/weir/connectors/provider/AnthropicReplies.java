package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Usage;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replies from Anthropic's messages. */
final class AnthropicReplies implements ReplyReader {
    private static final Map<String, Outcome> STOP_REASONS = Map.of(
            "end_turn", Outcome.SUCCESS,
            "stop_sequence", Outcome.SUCCESS,
            "tool_use", Outcome.SUCCESS,
            "max_tokens", Outcome.TRUNCATED,
            "model_context_window_exceeded", Outcome.TRUNCATED,
            "refusal", Outcome.SAFETY_REFUSAL);

    @Override
    public Completion completion(JsonNode body) {
        if (!body.has("stop_reason") && !body.has("content")) {
            return Completion.MALFORMED;
        }
        var texts = new ArrayList<String>();
        var calls = new ArrayList<Part.ToolCall>();
        ArrayNode thinking = Json.MAPPER.createArrayNode();
        for (JsonNode block : body.path("content")) {
            String type = block.path("type").asText();
            if (type.equals("text")) {
                texts.add(block.path("text").asText(""));
            } else if (type.equals("tool_use")) {
                calls.add(ToolCalls.read(
                        block.path("id"), block.path("name"), block.path("input"), Json.MAPPER.missingNode()));
            } else if (type.equals("thinking") || type.equals("redacted_thinking")) {
                thinking.add(block);
            }
        }
        return Completion.of(body.path("stop_reason").asText(""), STOP_REASONS, Texts.join(texts, ""), calls)
                .reasonedBy(thinking)
                .explainedBy(body.path("stop_details").path("explanation"));
    }

    @Override
    public @Nullable Usage usage(JsonNode body) {
        JsonNode usage = body.path("usage");
        if (!usage.hasNonNull("input_tokens")) {
            return null;
        }
        long cached = Numbers.tokens(usage, "cache_read_input_tokens");
        long fresh = Numbers.tokens(usage, "input_tokens") + Numbers.tokens(usage, "cache_creation_input_tokens");
        return new Usage(fresh + cached, cached, Numbers.tokens(usage, "output_tokens"));
    }
}
