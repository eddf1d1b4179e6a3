package dev.weir.policy.machine;

import java.util.Optional;
import java.util.function.BiFunction;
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

    /** A turn for each actor when its host starts, perhaps under a new configuration. Only for a machine with few actors. */
    default Optional<BiFunction<S, Turn, S>> onStart() {
        return Optional.empty();
    }
}
