package dev.weir.policy.cache;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import org.jspecify.annotations.Nullable;

/**
 * One question: whether there is an answer to it, and who is looking for one.
 *
 * @param answeredAt null if no answer is kept
 * @param leader the request that is calling a model
 * @param followers how many requests wait for it
 * @param sharing whether the answer is being handed to them
 */
public record Question(
        @Nullable Long answeredAt, long forgetAt, @Nullable String leader, int followers, boolean sharing)
        implements Stored {

    static final Question NEW = new Question(null, Machine.NEVER, null, 0, false);

    Question ledBy(@Nullable String run, int waiting) {
        return new Question(answeredAt, forgetAt, run, waiting, sharing && waiting > 0);
    }
}
