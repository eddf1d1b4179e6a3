package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** What the courier of one webhook takes, on each partition. Its key is the webhook's name. */
public sealed interface CourierMessage extends Message {

    /** {@code id} is unique, and lets the receiver know a repeat. */
    record Send(String id, byte[] json) implements CourierMessage {}

    /** The answer to a {@link Job.Post}. {@code blamesBody} is whether the receiver works, and will not take this one. */
    record Posted(AttemptId id, @Nullable String error, boolean blamesBody, long waitMs) implements CourierMessage {}
}
