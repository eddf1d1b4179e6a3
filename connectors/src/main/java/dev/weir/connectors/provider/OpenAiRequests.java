package dev.weir.connectors.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.policy.config.Provider;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Requests for OpenAI's chat completions, and for the servers that imitate them. */
final class OpenAiRequests implements RequestWriter {
    private static final List<String> OPENAI_DOMAINS = List.of(
            ".api.openai.com",
            ".azure.com",
            ".azure.us",
            ".azure.cn",
            ".azure-api.net",
            ".api.cognitive.microsoft.com");

    @Override
    public String path(String basePath, String modelId) {
        return basePath + "/chat/completions";
    }

    @Override
    public Map<String, String> credentials(String apiKey) {
        return Map.of("authorization", "Bearer " + apiKey);
    }

    @Override
    public SchemaSupport schemaSupport(Invocation invocation) {
        return host(invocation.model().provider()).endsWith(".deepseek.com")
                ? SchemaSupport.JSON_OBJECT
                : SchemaSupport.OPENAI;
    }

    @Override
    public ObjectNode body(Invocation invocation, AnswerFormat format) {
        Provider provider = invocation.model().provider();
        Conversation conversation = invocation.conversation();
        boolean openAiItself = OPENAI_DOMAINS.stream().anyMatch(host(provider)::endsWith);
        ObjectNode body = Params.of(invocation).put("model", invocation.model().id());
        ArrayNode messages = body.putArray("messages");
        format.system(conversation)
                .ifPresent(system -> messages.addObject().put("role", "system").put("content", system));
        for (ChatMessage message : conversation.messages()) {
            new Turn(messages, !openAiItself, host(provider).endsWith(".googleapis.com")).write(message);
        }
        if (!openAiItself && OpenAiReasoning.isDemanded(host(provider), conversation, body)) {
            OpenAiReasoning.fillGaps(messages);
        }
        for (ToolSpec tool : conversation.tools()) {
            write(
                    tool,
                    body.withArrayProperty("tools")
                            .addObject()
                            .put("type", "function")
                            .putObject("function"));
        }
        if (invocation.maxOutputTokens() != null) {
            String usualField = openAiItself ? "max_completion_tokens" : "max_tokens";
            body.put(requireNonNullElse(provider.maxTokensField(), usualField), invocation.maxOutputTokens());
        }
        if (format.schema() != null) {
            body.putObject("response_format")
                    .put("type", "json_schema")
                    .putObject("json_schema")
                    .put("name", "answer")
                    .put("strict", format.strict())
                    .putPOJO("schema", format.schema());
        } else if (format.isNative()) {
            body.putObject("response_format").put("type", "json_object");
        }
        return body;
    }

    private static void write(ToolSpec tool, ObjectNode function) {
        function.put("name", tool.name()).putPOJO("parameters", tool.parameters());
        if (tool.description() != null) {
            function.put("description", tool.description());
        }
        if (tool.strict()) {
            function.put("strict", true);
        }
    }

    /** With a leading dot, so that a domain and its subdomains match the same suffix. */
    private static String host(Provider provider) {
        return "." + requireNonNullElse(provider.baseUrl().getHost(), "").toLowerCase(Locale.ROOT);
    }

    /** Writes one turn. Each tool result in it becomes a message of its own, ahead of the rest. */
    private static final class Turn {
        private final ArrayNode messages;
        private final boolean withSignatures;
        private final boolean demandsSignatures;
        private final ObjectNode reasoningFields = Json.MAPPER.createObjectNode();
        private final ArrayNode content = Json.MAPPER.createArrayNode();
        private final ArrayNode toolCalls = Json.MAPPER.createArrayNode();
        private boolean hasMedia;

        Turn(ArrayNode messages, boolean withSignatures, boolean demandsSignatures) {
            this.messages = messages;
            this.withSignatures = withSignatures;
            this.demandsSignatures = demandsSignatures;
        }

        void write(ChatMessage turn) {
            turn.parts().forEach(this::add);
            if (content.isEmpty() && toolCalls.isEmpty()) {
                return;
            }
            ObjectNode message =
                    messages.addObject().put("role", turn.role() == ChatMessage.Role.USER ? "user" : "assistant");
            message.setAll(reasoningFields);
            if (hasMedia) {
                message.set("content", content);
            } else {
                // Every compatible server takes a string; not all take a list of parts.
                message.put("content", content.isEmpty() ? null : Texts.join(content.findValuesAsText("text"), "\n"));
            }
            if (!toolCalls.isEmpty()) {
                message.set("tool_calls", toolCalls);
            }
        }

        private void add(Part part) {
            switch (part) {
                case Part.Text(String text) ->
                    content.addObject().put("type", "text").put("text", text);
                case Part.Media media -> media(media);
                case Part.ToolCall call -> toolCall(call);
                case Part.Reasoning reasoning -> {
                    if (reasoning.opaque().tree() instanceof ObjectNode fields) {
                        reasoningFields.setAll(fields);
                    }
                }
                case Part.ToolResult result ->
                    messages.addObject()
                            .put("role", "tool")
                            .put("tool_call_id", result.callId())
                            .put("content", result.content());
            }
        }

        private void media(Part.Media media) {
            hasMedia = true;
            String url = "data:" + media.mediaType() + ";base64," + media.base64();
            if (!media.mediaType().startsWith("image/")) {
                content.addObject()
                        .put("type", "file")
                        .putObject("file")
                        .put("filename", requireNonNullElse(media.filename(), "document.pdf"))
                        .put("file_data", url);
                return;
            }
            ObjectNode image = content.addObject()
                    .put("type", "image_url")
                    .putObject("image_url")
                    .put("url", url);
            if (media.detail() != null) {
                image.put("detail", media.detail());
            }
        }

        private void toolCall(Part.ToolCall call) {
            ObjectNode entry = toolCalls.addObject().put("id", call.id()).put("type", "function");
            entry.putObject("function").put("name", call.name()).put("arguments", call.arguments());
            String signature = call.signature();
            if (ToolCalls.isForeign(call)) {
                signature = demandsSignatures && toolCalls.size() == 1 ? ToolCalls.UNSIGNED : null;
            }
            if (withSignatures && signature != null) {
                entry.putObject("extra_content").putObject("google").put("thought_signature", signature);
            }
        }
    }
}
