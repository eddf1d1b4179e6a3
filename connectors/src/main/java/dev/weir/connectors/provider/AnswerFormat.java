package dev.weir.connectors.provider;

import dev.weir.model.JsonText;
import dev.weir.policy.conversation.Conversation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one call tells a model the form of its answer.
 *
 * @param isNative whether the provider is asked for JSON: by {@code schema}, or without one by its JSON mode
 * @param strict whether {@code schema} keeps to what the provider can enforce
 * @param instruction what is added to the system prompt
 */
record AnswerFormat(
        boolean isNative,
        @Nullable JsonText schema,
        boolean strict,
        @Nullable String instruction) {
    static final AnswerFormat TEXT = new AnswerFormat(false, null, false, null);

    private static final String ONLY_JSON = "Give your answer as valid JSON and nothing else, with no code fence.";

    /** Says it all in the prompt, with the provider's JSON mode or without. */
    static AnswerFormat prompted(@Nullable JsonText schema, boolean jsonMode) {
        return new AnswerFormat(jsonMode, null, false, instructionFor(schema));
    }

    /** Sends the provider's subset of a schema, and the whole in the prompt if the subset lost anything. */
    static AnswerFormat enforced(SchemaSubset.Fit fit, JsonText whole) {
        return new AnswerFormat(true, fit.schema(), true, fit.lossless() ? null : instructionFor(whole));
    }

    /** Sends the whole schema both ways, since the provider need not enforce it. */
    static AnswerFormat advisory(JsonText schema) {
        return new AnswerFormat(true, schema, false, instructionFor(schema));
    }

    /** The whole system prompt, if there is any. */
    Optional<String> system(Conversation conversation) {
        String system = conversation.system();
        if (system == null || system.isBlank()) {
            return Optional.ofNullable(instruction);
        }
        return Optional.of(instruction == null ? system : system + "\n\n" + instruction);
    }

    private static String instructionFor(@Nullable JsonText schema) {
        return schema == null ? ONLY_JSON : ONLY_JSON + " It must fit this JSON Schema:\n" + schema.text();
    }
}
