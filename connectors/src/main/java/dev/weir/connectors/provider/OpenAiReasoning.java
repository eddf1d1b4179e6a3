package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.policy.conversation.Conversation;
import java.util.List;

/** The fields in which servers that imitate OpenAI give a model's reasoning, and want it back. */
final class OpenAiReasoning {
    private static final String CONTENT = "reasoning_content";
    private static final String PLAIN = "reasoning";
    private static final List<String> FIELDS = List.of(CONTENT, "reasoning_details", "thinking_blocks");
    private static final List<String> THINKING_BY_DEFAULT =
            List.of(".deepseek.com", ".moonshot.ai", ".moonshot.cn", ".kimi.com");

    private OpenAiReasoning() {}

    static ObjectNode of(JsonNode message) {
        ObjectNode kept = Json.MAPPER.createObjectNode();
        for (String field : FIELDS) {
            JsonNode value = message.path(field);
            if (value.isTextual() || !value.isEmpty()) {
                kept.set(field, value);
            }
        }
        // Beside any of the others, this one only repeats them.
        if (kept.isEmpty() && !message.path(PLAIN).asText("").isEmpty()) {
            kept.set(PLAIN, message.path(PLAIN));
        }
        return kept;
    }

    /** Whether the server may refuse an assistant's message that has no reasoning. Others refuse the unknown field. */
    static boolean isDemanded(String host, Conversation conversation, ObjectNode body) {
        JsonNode messages = body.path("messages");
        String thinking = body.path("thinking").path("type").asText();
        if (thinking.equals("disabled") || (conversation.tools().isEmpty() && !anyHas(messages, "tool_calls"))) {
            return false;
        }
        return thinking.equals("enabled")
                || THINKING_BY_DEFAULT.stream().anyMatch(host::endsWith)
                || anyHas(messages, CONTENT);
    }

    /** Fills in for turns of another model or of an earlier request. Kimi takes a space, but no empty string. */
    static void fillGaps(ArrayNode messages) {
        for (JsonNode message : messages) {
            if (message.path("role").asText().equals("assistant")
                    && message.path(CONTENT).asText("").isEmpty()) {
                ((ObjectNode) message).put(CONTENT, " ");
            }
        }
    }

    private static boolean anyHas(JsonNode messages, String field) {
        return messages.valueStream().anyMatch(message -> message.has(field));
    }
}
