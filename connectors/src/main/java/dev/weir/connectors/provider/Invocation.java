package dev.weir.connectors.provider;

import dev.weir.model.JsonText;
import dev.weir.policy.config.Model;
import dev.weir.policy.conversation.Conversation;
import org.jspecify.annotations.Nullable;

/**
 * One call to one model.
 *
 * @param taskParams a JSON object that is laid over the model's parameters
 * @param maxOutputTokens wins over any cap in the parameters; null adds none where the dialect allows that
 * @param schemaInPrompt whether to keep from the provider's own structured output and JSON mode
 */
public record Invocation(
        Model model,
        Conversation conversation,
        JsonText taskParams,
        @Nullable Integer maxOutputTokens,
        boolean schemaInPrompt) {}
