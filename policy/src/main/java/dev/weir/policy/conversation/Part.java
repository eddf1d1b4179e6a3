package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import org.jspecify.annotations.Nullable;

/** A piece of a turn. */
public sealed interface Part {
    <T> T accept(Visitor<T> visitor);

    interface Visitor<T> {
        T text(Text text);

        T media(Media media);

        T toolCall(ToolCall call);

        T toolResult(ToolResult result);

        T reasoning(Reasoning reasoning);
    }

    record Text(String text) implements Part {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.text(this);
        }
    }

    /** An image or a PDF. {@code detail} is OpenAI's hint on resolution. */
    record Media(
            String mediaType,
            String base64,
            @Nullable String filename,
            @Nullable String detail) implements Part {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.media(this);
        }
    }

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

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.toolCall(this);
        }
    }

    /** What came with a turn's tool calls, and must go back to the same model as it came. Only its dialect can read it. */
    record Reasoning(JsonText opaque) implements Part {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.reasoning(this);
        }
    }

    record ToolResult(String callId, String name, String content, boolean isError) implements Part {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.toolResult(this);
        }
    }
}
