package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;

/** What the index of one user's sessions takes. Its key is the tenant and the user's id. */
public sealed interface UserMessage extends Message {
    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T link(Link link);

        T forget(ForgetUser forget);
    }

    /** A session has begun to hold the user's words, or no longer does. */
    record Link(String session, boolean holds) implements UserMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.link(this);
        }
    }

    record ForgetUser(String commandId) implements UserMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.forget(this);
        }
    }
}
