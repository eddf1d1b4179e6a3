package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;

/** What the index of one user's sessions takes. Its key is the tenant and the user's id. */
public sealed interface UserMessage extends Message {

    /** A session has begun to hold the user's words, or no longer does. */
    record Link(String session, boolean holds) implements UserMessage {}

    record ForgetUser(String commandId) implements UserMessage {}
}
