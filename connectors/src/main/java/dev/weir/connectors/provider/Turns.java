package dev.weir.connectors.provider;

import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Part;
import java.util.ArrayList;
import java.util.List;

/** Shapes turns for the dialects that refuse blank text, and two turns of one role in a row. */
final class Turns {
    private Turns() {}

    static List<ChatMessage> alternating(List<ChatMessage> turns) {
        var merged = new ArrayList<ChatMessage>();
        for (ChatMessage turn : turns) {
            for (Part part : turn.parts()) {
                if (part instanceof Part.Text text && text.text().isBlank()) {
                    continue;
                }
                if (merged.isEmpty() || merged.get(merged.size() - 1).role() != turn.role()) {
                    merged.add(new ChatMessage(turn.role(), new ArrayList<>()));
                }
                merged.get(merged.size() - 1).parts().add(part);
            }
        }
        return merged;
    }
}
