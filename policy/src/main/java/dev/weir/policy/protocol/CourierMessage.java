package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** What the courier of one webhook takes, on each partition. Its key is the webhook's name. */
public sealed interface CourierMessage extends Message {
    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T send(Send send);

        T posted(Posted answer);
    }

    /** {@code id} is unique, and lets the receiver know a repeat. */
    record Send(String id, byte[] json) implements CourierMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.send(this);
        }
    }

    /** The answer to a {@link Job.Post}. {@code blamesBody} is whether the receiver works, and will not take this one. */
    record Posted(AttemptId id, @Nullable String error, boolean blamesBody, long waitMs) implements CourierMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.posted(this);
        }
    }
}
