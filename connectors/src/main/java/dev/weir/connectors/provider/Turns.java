package dev.weir.connectors.provider;

import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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
                if (merged.isEmpty() || merged.getLast().role() != turn.role()) {
                    merged.add(new ChatMessage(turn.role(), new ArrayList<>()));
                }
                merged.getLast().parts().add(part);
            }
        }
        return merged;
    }

    static <T extends Part> Stream<T> parts(List<ChatMessage> turns, Class<T> kind) {
        return turns.stream()
                .flatMap(turn -> turn.parts().stream())
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    /** Whether alternating turns end in a loop of tool calls that the assistant began with no reasoning. */
    static boolean endInUnreasonedLoop(List<ChatMessage> turns) {
        boolean unreasoned = false;
        for (int at = turns.size() - 1; at > 0 && holds(turns.get(at), Part.ToolResult.class); at -= 2) {
            unreasoned = !holds(turns.get(at - 1), Part.Reasoning.class);
        }
        return unreasoned;
    }

    private static boolean holds(ChatMessage turn, Class<? extends Part> kind) {
        return turn.parts().stream().anyMatch(kind::isInstance);
    }
}
