package dev.weir.policy.machine;

import org.jspecify.annotations.Nullable;

/**
 * The behaviour of one kind of keyed actor. It does no I/O and keeps nothing between turns, so that an aborted
 * transaction undoes all it did.
 *
 * @param <S> an actor's state; an actor that has none does not exist
 * @param <M> the messages that it takes
 */
public interface Machine<S extends Stored, M extends Message> {
    long NEVER = Long.MAX_VALUE;

    /** Sets this machine's keys apart in the store, and so must never change. */
    char tag();

    Class<S> stateType();

    Class<M> messageType();

    @Nullable
    S receive(@Nullable S state, M message, Turn turn);

    /** When the actor wants {@link #wake}, or {@link #NEVER}. Deriving it from the state leaves no timer to cancel. */
    long dueAt(S state);

    @Nullable
    S wake(S state, Turn turn);

    /**
     * Whether its actors are few, and nearly every request passes through one. Their states then stay on the heap, and are
     * written once for each commit.
     */
    default boolean isHub() {
        return false;
    }

    /** A hub's turn when its host starts, perhaps under a new configuration. */
    default S restarted(S state, Turn turn) {
        return state;
    }
}
