package dev.weir.connectors.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Requests for Anthropic's messages. */
final class AnthropicRequests implements RequestWriter {
    /** The API demands a cap. */
    private static final int DEFAULT_MAX_TOKENS = 4096;

    private static final Pattern REFUSED_IN_IDS = Pattern.compile("[^A-Za-z0-9_-]");

    @Override
    public String path(String basePath, String modelId) {
        return basePath + (basePath.endsWith("/v1") ? "" : "/v1") + "/messages";
    }

    @Override
    public Map<String, String> credentials(String apiKey) {
        return Map.of("x-api-key", apiKey);
    }

    @Override
    public Map<String, String> headers() {
        return Map.of("anthropic-version", "2023-06-01");
    }

    @Override
    public SchemaSupport schemaSupport(Invocation invocation) {
        return SchemaSupport.ANTHROPIC;
    }

    @Override
    public ObjectNode body(Invocation invocation, AnswerFormat format) {
        Conversation conversation = invocation.conversation();
        ObjectNode body = Params.of(invocation).put("model", invocation.model().id());
        if (invocation.maxOutputTokens() != null || !body.has("max_tokens")) {
            body.put("max_tokens", requireNonNullElse(invocation.maxOutputTokens(), DEFAULT_MAX_TOKENS));
        }
        format.system(conversation).ifPresent(system -> body.put("system", system));
        ArrayNode messages = body.putArray("messages");
        List<ChatMessage> turns = Turns.alternating(conversation.messages());
        // Unlike adaptive thinking, the kind with a budget cannot start in a loop that another model began.
        boolean thinkingOff =
                body.path("thinking").path("type").asText().equals("enabled") && Turns.endInUnreasonedLoop(turns);
        if (thinkingOff) {
            body.remove("thinking");
        }
        for (ChatMessage turn : turns) {
            var blocks = new Blocks(
                    messages.addObject()
                            .put("role", turn.role() == ChatMessage.Role.USER ? "user" : "assistant")
                            .putArray("content"),
                    !thinkingOff);
            turn.parts().forEach(blocks::add);
        }
        for (ToolSpec tool : conversation.tools()) {
            ObjectNode entry = body.withArrayProperty("tools")
                    .addObject()
                    .put("name", tool.name())
                    .putPOJO("input_schema", tool.parameters());
            if (tool.description() != null) {
                entry.put("description", tool.description());
            }
        }
        if (format.schema() != null) {
            body.withObjectProperty("output_config")
                    .putObject("format")
                    .put("type", "json_schema")
                    .putPOJO("schema", format.schema());
        }
        return body;
    }

    private record Blocks(ArrayNode content, boolean withThinking) {
        void add(Part part) {
            switch (part) {
                case Part.Text(String text) -> block("text").put("text", text);
                case Part.Media media ->
                    block(media.mediaType().startsWith("image/") ? "image" : "document")
                            .putObject("source")
                            .put("type", "base64")
                            .put("media_type", media.mediaType())
                            .put("data", media.base64());
                case Part.ToolCall call ->
                    block("tool_use")
                            .put("id", id(call.id()))
                            .put("name", call.name())
                            .set("input", ToolCalls.argumentsObject(call));
                case Part.Reasoning reasoning -> {
                    if (withThinking && reasoning.opaque().tree() instanceof ArrayNode blocks) {
                        content.addAll(blocks);
                    }
                }
                case Part.ToolResult result -> {
                    ObjectNode block = block("tool_result")
                            .put("tool_use_id", id(result.callId()))
                            .put("content", result.content());
                    if (result.isError()) {
                        block.put("is_error", true);
                    }
                }
            }
        }

        private ObjectNode block(String type) {
            return content.addObject().put("type", type);
        }

        /** An earlier turn may come from a provider whose ids have dots or colons. */
        private static String id(String id) {
            return REFUSED_IN_IDS.matcher(id).replaceAll("_");
        }
    }
}
