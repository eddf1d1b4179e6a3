package dev.weir.connectors.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Part;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Requests for Gemini's generateContent. */
final class GeminiRequests implements RequestWriter {
    private static final String CONFIG = "generationConfig";
    private static final Pattern VERSIONED = Pattern.compile("/v\\d+((alpha|beta)\\d*)?(/|$)");
    private static final Set<String> TOP_LEVEL = Set.of(
            "safetySettings",
            "toolConfig",
            "tools",
            "systemInstruction",
            "cachedContent",
            "labels",
            "serviceTier",
            "store",
            "modelArmorConfig");
    private static final Map<String, String> OPENAI_NAMES =
            Map.of("maxTokens", "maxOutputTokens", "maxCompletionTokens", "maxOutputTokens", "stop", "stopSequences");

    @Override
    public String path(String basePath, String modelId) {
        return path(basePath, modelId, ":generateContent");
    }

    static String path(String basePath, String modelId, String method) {
        String version = VERSIONED.matcher(basePath).find() ? "" : "/v1beta";
        return basePath + version + "/" + Endpoint.encode(resource(modelId)).replace("%2F", "/") + method;
    }

    static String resource(String modelId) {
        return modelId.startsWith("models/") || modelId.startsWith("tunedModels/") ? modelId : "models/" + modelId;
    }

    @Override
    public Map<String, String> credentials(String apiKey) {
        return Map.of("x-goog-api-key", apiKey);
    }

    @Override
    public SchemaSupport schemaSupport(Invocation invocation) {
        // Many Gemini models refuse a JSON response type beside function calling.
        return invocation.conversation().tools().isEmpty() ? SchemaSupport.GEMINI : SchemaSupport.NONE;
    }

    @Override
    public ObjectNode body(Invocation invocation, AnswerFormat format) {
        Conversation conversation = invocation.conversation();
        ObjectNode body = Params.of(invocation, GeminiRequests::arrange);
        format.system(conversation)
                .ifPresent(system -> body.putObject("systemInstruction")
                        .putArray("parts")
                        .addObject()
                        .put("text", system));
        ArrayNode contents = body.putArray("contents");
        Set<String> foreignIds = Turns.parts(conversation.messages(), Part.ToolCall.class)
                .filter(ToolCalls::isForeign)
                .map(Part.ToolCall::id)
                .collect(Collectors.toSet());
        for (ChatMessage turn : Turns.alternating(conversation.messages())) {
            var parts = new Parts(
                    contents.addObject()
                            .put("role", turn.role() == ChatMessage.Role.USER ? "user" : "model")
                            .putArray("parts"),
                    foreignIds);
            turn.parts().forEach(parts::add);
        }
        if (!conversation.tools().isEmpty()) {
            ArrayNode declarations = body.withArrayProperty("tools").addObject().putArray("functionDeclarations");
            conversation
                    .tools()
                    .forEach(tool -> declarations
                            .addObject()
                            .put("name", tool.name())
                            .put("description", requireNonNullElse(tool.description(), ""))
                            .putPOJO("parametersJsonSchema", tool.parameters()));
        }
        if (invocation.maxOutputTokens() != null) {
            body.withObjectProperty(CONFIG).put("maxOutputTokens", invocation.maxOutputTokens());
        }
        if (format.isNative()) {
            body.withObjectProperty(CONFIG).put("responseMimeType", "application/json");
        }
        if (format.schema() != null) {
            body.withObjectProperty(CONFIG)
                    .putPOJO("responseJsonSchema", format.schema())
                    .remove("responseSchema");
        }
        return body;
    }

    /** Moves generation parameters, in either spelling, into their own object. */
    private static ObjectNode arrange(ObjectNode params) {
        ObjectNode arranged = params.objectNode();
        params.forEachEntry((key, value) -> {
            String name = camelCase(key);
            if (TOP_LEVEL.contains(name)) {
                arranged.set(name, value);
            } else if (name.equals(CONFIG)) {
                value.forEachEntry((innerKey, innerValue) -> configure(arranged, camelCase(innerKey), innerValue));
            } else {
                configure(arranged, name, value);
            }
        });
        return arranged;
    }

    private static void configure(ObjectNode params, String name, JsonNode value) {
        boolean loneStop = name.equals("stop") && value.isTextual();
        params.withObjectProperty(CONFIG)
                .set(
                        OPENAI_NAMES.getOrDefault(name, name),
                        loneStop ? params.arrayNode().add(value) : value);
    }

    static String camelCase(String name) {
        var camel = new StringBuilder(name);
        for (int at = camel.indexOf("_"); at >= 0 && at < camel.length() - 1; at = camel.indexOf("_", at + 1)) {
            camel.deleteCharAt(at).setCharAt(at, Character.toUpperCase(camel.charAt(at)));
        }
        return camel.toString();
    }

    private record Parts(ArrayNode parts, Set<String> foreignIds) {
        void add(Part part) {
            switch (part) {
                case Part.Text(String text) -> parts.addObject().put("text", text);
                case Part.Media media ->
                    parts.addObject()
                            .putObject("inlineData")
                            .put("mimeType", media.mediaType())
                            .put("data", media.base64());
                case Part.ToolCall call -> toolCall(call);
                // Gemini's reasoning travels in the signatures of its calls, so its replies make no such part.
                case Part.Reasoning _ -> {}
                case Part.ToolResult result ->
                    function(parts.addObject().putObject("functionResponse"), result.callId(), result.name())
                            .putObject("response")
                            .put(result.isError() ? "error" : "output", result.content());
            }
        }

        private void toolCall(Part.ToolCall call) {
            boolean first = parts.isEmpty() || !parts.get(parts.size() - 1).has("functionCall");
            ObjectNode part = parts.addObject();
            function(part.putObject("functionCall"), call.id(), call.name())
                    .set("args", ToolCalls.argumentsObject(call));
            String signature = ToolCalls.isForeign(call) ? (first ? ToolCalls.UNSIGNED : null) : call.signature();
            if (signature != null) {
                part.put("thoughtSignature", signature);
            }
        }

        /** A deployment that gives no ids may not take them either. */
        private ObjectNode function(ObjectNode function, String id, String name) {
            return (ToolCalls.isSynthetic(id) || foreignIds.contains(id) ? function : function.put("id", id))
                    .put("name", name);
        }
    }
}
