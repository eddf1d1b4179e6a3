package dev.weir.policy.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.policy.conversation.Simplification;
import dev.weir.policy.machine.Stored;

/** A request of a session, and its answer. */
public record PastTurn(String user, String assistant) implements Stored {
    public static final int LONGEST = 16_000;

    public PastTurn clipped(int chars) {
        return new PastTurn(Simplification.atMost(user, chars), Simplification.atMost(assistant, chars));
    }

    int bytes() {
        return user.getBytes(UTF_8).length + assistant.getBytes(UTF_8).length;
    }
}
