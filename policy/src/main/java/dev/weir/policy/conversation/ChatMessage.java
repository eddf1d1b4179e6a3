package dev.weir.policy.conversation;

import java.util.List;

/** One turn. Tool calls stand in the assistant's turns and their results in the user's. */
public record ChatMessage(Role role, List<Part> parts) {
    public enum Role {
        USER,
        ASSISTANT
    }

    public static ChatMessage user(String text) {
        return new ChatMessage(Role.USER, List.of(new Part.Text(text)));
    }

    public static ChatMessage assistant(String text) {
        return new ChatMessage(Role.ASSISTANT, List.of(new Part.Text(text)));
    }
}
