package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import java.util.ArrayList;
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
        boolean json) {
    Conversation with(List<ChatMessage> others) {
        return new Conversation(system, others, tools, schema, json);
    }

    /** The text joins the user's last turn where there is one, since some models take only turns that alternate. */
    Conversation followedBy(String text) {
        List<ChatMessage> turns = new ArrayList<>(messages);
        List<Part> parts = new ArrayList<>();
        if (turns.getLast().role() == ChatMessage.Role.USER) {
            parts.addAll(turns.remove(turns.size() - 1).parts());
        }
        parts.add(new Part.Text(text));
        turns.add(new ChatMessage(ChatMessage.Role.USER, parts));
        return with(turns);
    }
}
