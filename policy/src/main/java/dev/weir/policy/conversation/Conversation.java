package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one call shows a model.
 *
 * @param schema the JSON Schema that the answer must fit, if any
 * @param json whether the answer must be JSON; always true with a schema
 */
public record Conversation(
        @Nullable String system,
        List<ChatMessage> messages,
        List<ToolSpec> tools,
        @Nullable JsonText schema,
        boolean json) {}
