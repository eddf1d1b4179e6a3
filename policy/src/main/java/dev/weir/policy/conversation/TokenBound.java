package dev.weir.policy.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.JsonText;

/** The most input tokens that a conversation can be billed for, whatever the model's tokenizer. */
public final class TokenBound {
    /** Role markers, and the instructions that a dialect or a provider adds for a schema or for tools. */
    private static final int PER_CALL = 64;

    private static final int PER_PART = 16;
    private static final int PER_SCHEMA = 256;
    private static final int PER_IMAGE = 6_000;

    private TokenBound() {}

    /** No token is shorter than a byte. Images are billed by their size in pixels, and PDFs by their pages. */
    public static long of(Conversation conversation) {
        long tokens = PER_CALL + bytes(requireNonNullElse(conversation.system(), ""));
        for (ChatMessage message : conversation.messages()) {
            for (Part part : message.parts()) {
                tokens +=
                        PER_PART + (part instanceof Part.Media media ? of(media) : bytes(part.accept(Prompts.AS_TEXT)));
            }
        }
        for (ToolSpec tool : conversation.tools()) {
            tokens += PER_SCHEMA + bytes(tool.name() + tool.description() + tool.parameters());
        }
        JsonText schema = conversation.schema();
        // A schema may be sent both natively and in the prompt.
        return tokens + (schema == null ? 0 : PER_SCHEMA + 2 * bytes(schema.text()));
    }

    private static long of(Part.Media media) {
        return media.mediaType().startsWith("image/")
                ? PER_IMAGE
                : PER_IMAGE + media.base64().length();
    }

    private static long bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
