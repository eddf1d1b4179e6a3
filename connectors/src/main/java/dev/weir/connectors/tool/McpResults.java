package dev.weir.connectors.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.policy.agent.ToolReply;
import java.util.stream.Collectors;

/** Reads the result of an MCP call as the body that an HTTP tool would have sent. */
final class McpResults {
    private McpResults() {}

    static ToolReply read(JsonNode result, Replies replies) {
        if (!result.isObject()) {
            return replies.failed(Verdict.LOST, null, "the MCP server's answer is not a result", 0);
        }
        String text = result.path("content").valueStream().map(McpResults::text).collect(Collectors.joining("\n"));
        String body = result.hasNonNull("structuredContent")
                ? JsonText.of(result.path("structuredContent")).text()
                : text;
        ToolReply stated = replies.stated(body, null, 0);
        boolean isError = result.path("isError").asBoolean();
        if (stated != null && !(isError && stated.envelope().ok())) {
            return stated;
        }
        return isError
                ? replies.failed(Verdict.REFUSED, null, text.isBlank() ? body : text, 0)
                : replies.succeeded(body, null);
    }

    private static String text(JsonNode block) {
        String type = block.path("type").asText("content");
        JsonNode content = type.equals("resource") ? block.path("resource") : block;
        if (content.path("text").isTextual()) {
            return content.path("text").textValue();
        }
        if (type.equals("resource_link")) {
            return "[link: " + content.path("uri").asText() + "]";
        }
        return "[" + type + " left out"
                + (content.hasNonNull("mimeType")
                        ? ": " + content.path("mimeType").asText()
                        : "") + "]";
    }
}
