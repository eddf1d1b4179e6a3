package dev.weir.policy.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.JsonText;
import java.util.List;
import java.util.stream.Stream;

/** What a lesser stage is spared: the optional fields of a schema, or part of a long input. */
public final class Simplification {
    private static final String GAP = "\n[…]\n";
    private static final List<String> SCHEMA_MAPS = List.of("properties", "$defs", "definitions");
    private static final List<String> SCHEMA_LISTS = List.of("anyOf", "oneOf", "allOf", "prefixItems");

    private Simplification() {}

    /** The schema without the properties that it does not require. An object that requires none keeps all. */
    static JsonText requiredOnly(JsonText schema) {
        JsonNode tree = schema.tree();
        prune(tree);
        return JsonText.of(tree);
    }

    private static void prune(JsonNode schema) {
        if (!schema.isObject()) {
            return;
        }
        if (schema.get("properties") instanceof ObjectNode properties
                && !schema.path("required").isEmpty()) {
            properties.retain(
                    schema.path("required").valueStream().map(JsonNode::asText).toList());
        }
        Stream.concat(SCHEMA_MAPS.stream(), SCHEMA_LISTS.stream())
                .forEach(keyword -> schema.path(keyword).forEach(Simplification::prune));
        prune(schema.path("items"));
    }

    /** Drops the oldest exchanges, and then the middle of each long text, since instructions stand at either end. */
    static List<ChatMessage> shorten(List<ChatMessage> messages, int maxChars) {
        int start = 0;
        long length = messages.stream().mapToLong(Simplification::length).sum();
        long kept = length;
        for (int next = 1; next < messages.size() && kept > maxChars; next++) {
            length -= length(messages.get(next - 1));
            if (opensAnExchange(messages.get(next))) {
                start = next;
                kept = length;
            }
        }
        double share = Math.min(1, (double) maxChars / Math.max(1, kept));
        return messages.subList(start, messages.size()).stream()
                .map(message -> new ChatMessage(
                        message.role(),
                        message.parts().stream().map(part -> cut(part, share)).toList()))
                .toList();
    }

    /** The text, without its middle if it is too long. */
    public static String atMost(String text, int chars) {
        return text.length() <= chars ? text : cut(text, (double) chars / text.length());
    }

    private static boolean opensAnExchange(ChatMessage message) {
        return message.role() == ChatMessage.Role.USER
                && message.parts().stream().noneMatch(Part.ToolResult.class::isInstance);
    }

    private static long length(ChatMessage message) {
        return message.parts().stream()
                .mapToLong(part -> part.asText().length())
                .sum();
    }

    private static Part cut(Part part, double share) {
        if (part instanceof Part.ToolResult result) {
            return new Part.ToolResult(result.callId(), result.name(), cut(result.content(), share), result.isError());
        }
        return part instanceof Part.Text text ? new Part.Text(cut(text.text(), share)) : part;
    }

    private static String cut(String text, double share) {
        int points = text.codePointCount(0, text.length());
        int half = (int) (points * share - GAP.length()) / 2;
        if (share == 1 || half < GAP.length()) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, half))
                + GAP
                + text.substring(text.offsetByCodePoints(text.length(), -half));
    }
}
