package dev.weir.connectors.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.conversation.Part;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Converts tool calls from and to the wire. */
final class ToolCalls {
    private static final String SYNTHETIC = "call_weir_";

    /** What Gemini takes in place of a signature, on the first call of a turn that it did not write. */
    static final String UNSIGNED = "skip_thought_signature_validator";

    private ToolCalls() {}

    /** {@code arguments} may be an object or a string that holds one. A call with no id is given one. */
    static Part.ToolCall read(JsonNode id, JsonNode name, JsonNode arguments, JsonNode signature) {
        String given = id.asText("");
        String text = arguments.isContainerNode() ? JsonText.of(arguments).text() : arguments.asText("");
        return new Part.ToolCall(
                given.isEmpty() ? newId() : given,
                name.asText(""),
                text.isBlank() ? "{}" : text,
                signature.textValue());
    }

    /** Some servers give every call of a reply the same id, by which results could not be told apart. */
    static List<Part.ToolCall> withDistinctIds(List<Part.ToolCall> calls) {
        var seen = new HashSet<String>();
        var distinct = new ArrayList<Part.ToolCall>();
        for (Part.ToolCall call : calls) {
            distinct.add(
                    seen.add(call.id())
                            ? call
                            : new Part.ToolCall(newId(), call.name(), call.arguments(), call.signature()));
        }
        return List.copyOf(distinct);
    }

    static boolean isForeign(Part.ToolCall call) {
        return Part.ToolCall.FOREIGN.equals(call.signature());
    }

    static boolean isSynthetic(String id) {
        return id.startsWith(SYNTHETIC);
    }

    /** For dialects that take only an object. Broken arguments are wrapped, so that a correction can show them. */
    static JsonNode argumentsObject(Part.ToolCall call) {
        JsonNode arguments = ExactJson.parseOrMissing(call.arguments().getBytes(UTF_8));
        if (arguments.isObject()) {
            return arguments;
        }
        ObjectNode wrapper = Json.MAPPER.createObjectNode();
        return call.arguments().isBlank() ? wrapper : wrapper.put("invalid_arguments", call.arguments());
    }

    private static String newId() {
        return SYNTHETIC
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
