package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import org.jspecify.annotations.Nullable;

/** A piece of a turn. */
public sealed interface Part {
    /** The text of a part; for an image or a PDF, a note that it is attached. */
    default String asText() {
        return switch (this) {
            case Text(String text) -> text;
            case Media media -> "(attached: " + media.mediaType() + ")";
            case ToolCall call -> "(calls " + call.name() + " with " + call.arguments() + ")";
            case Reasoning(JsonText opaque) -> opaque.text();
            case ToolResult result -> "(" + result.name() + " returns) " + result.content();
        };
    }

    record Text(String text) implements Part {}

    /** An image or a PDF. {@code detail} is OpenAI's hint on resolution. */
    record Media(
            String mediaType,
            String base64,
            @Nullable String filename,
            @Nullable String detail) implements Part {}

    /**
     * A model's wish to run a tool.
     *
     * @param arguments as the model wrote them, so they may not parse
     * @param signature an opaque value that the provider wants back with the call
     */
    record ToolCall(
            String id,
            String name,
            String arguments,
            @Nullable String signature) implements Part {
        /** In place of the signature of a call that another model made. */
        public static final String FOREIGN = "foreign";

        public ToolCall with(String otherArguments) {
            return new ToolCall(id, name, otherArguments, signature);
        }
    }

    /** What came with a turn's tool calls, and must go back to the same model as it came. Only its dialect can read it. */
    record Reasoning(JsonText opaque) implements Part {}

    record ToolResult(String callId, String name, String content, boolean isError) implements Part {}
}
