package dev.weir.policy.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages, tools and tool calls in OpenAI's form, which callers use whatever the provider. */
public final class OpenAiForm {
    private OpenAiForm() {}

    /**
     * Reads a conversation that asks for no particular format.
     *
     * @throws InvalidRequest for content that could not be shown to a model of every dialect
     */
    public static Conversation read(JsonNode messages, @Nullable JsonNode tools) throws InvalidRequest {
        return OpenAiTurns.read(new Field("messages", messages), tools == null ? List.of() : tools(tools));
    }

    public static List<ToolSpec> tools(JsonNode tools) throws InvalidRequest {
        var byName = new LinkedHashMap<String, ToolSpec>();
        for (Field tool : new Field("tools", tools).objects()) {
            Field function = function(tool);
            Field name = function.get("name");
            if (!ToolSpec.NAME.matcher(name.text()).matches()) {
                throw name.expected("1 to 64 letters, digits, underscores or hyphens");
            }
            var spec = new ToolSpec(
                    name.text(),
                    function.get("description").optionalText(),
                    parameters(function.get("parameters")),
                    function.get("strict").flag());
            if (byName.put(spec.name(), spec) != null) {
                throw name.invalid("another tool is also named " + spec.name());
            }
        }
        return List.copyOf(byName.values());
    }

    /** The {@code tool_calls} of a result, which a caller can send back in an assistant's turn as they are. */
    public static JsonText toolCalls(List<Part.ToolCall> calls) {
        ArrayNode array = Json.MAPPER.createArrayNode();
        for (Part.ToolCall call : calls) {
            ObjectNode entry = array.addObject().put("id", call.id()).put("type", "function");
            entry.putObject("function").put("name", call.name()).put("arguments", call.arguments());
            if (call.signature() != null) {
                entry.putObject("extra_content").putObject("google").put("thought_signature", call.signature());
            }
        }
        return JsonText.of(array);
    }

    /** Reads back what {@link #toolCalls(List)} wrote. */
    public static List<Part.ToolCall> toolCalls(JsonText written) {
        return written.tree()
                .valueStream()
                .map(call -> new Part.ToolCall(
                        call.path("id").asText(),
                        call.at("/function/name").asText(),
                        call.at("/function/arguments").asText(),
                        call.at("/extra_content/google/thought_signature").textValue()))
                .toList();
    }

    /** The {@code function} of a tool or of a tool call. */
    static Field function(Field owner) throws InvalidRequest {
        Field type = owner.get("type");
        if (!type.isAbsent() && !type.text().equals("function")) {
            throw type.expected("function");
        }
        return owner.get("function").object();
    }

    private static JsonText parameters(Field schema) throws InvalidRequest {
        if (schema.isAbsent() || schema.object().value().isEmpty()) {
            return ToolSpec.NO_PARAMETERS;
        }
        Field type = schema.get("type");
        if (!type.isAbsent() && !type.value().asText().equals("object")) {
            throw type.expected("object");
        }
        // Arguments are always an object, and Anthropic wants the schema to say so.
        return JsonText.of(schema.value().<ObjectNode>deepCopy().put("type", "object"));
    }
}
