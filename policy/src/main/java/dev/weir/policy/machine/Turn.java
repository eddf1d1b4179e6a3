package dev.weir.policy.machine;

import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** All that an actor can see and do while it handles one message or timer. Its effects commit with its state. */
public interface Turn {
    String key();

    int partition();

    long now();

    int partitions();

    RandomGenerator random();

    Rows rows();

    /** The state of a hub on this partition; null if there is none. */
    <S extends Stored> @Nullable S peek(Class<S> stateType, String key);

    /** Hands a message to an actor on this partition, straight after this turn and in the same transaction. */
    void tell(String key, Message message);

    /** Hands a message to the actor of {@code key}: at once if it is on this partition, and else through a topic. */
    void route(String key, Message message);

    /** Sends a message through a topic to the partition that owns {@code key}. */
    void send(Hop hop, String key, Message message);

    void send(Hop hop, int partition, String key, Message message);

    /** Removes a key from a compacted topic. */
    void retract(Outlet outlet, byte[] key);

    /** Writes a public record, unless it is too large for its topic: then it writes nothing and returns false. */
    boolean publish(Outlet outlet, byte[] key, List<Header> headers, Object record);

    /** The pipeline's own topics that machines write to. */
    enum Hop {
        ACCEPTED,
        ATTEMPTS,
        CLASSIFIED,
        RETRY,
        FALLBACK,
        /** Between desks and gates, and between requests and budgets. */
        GATE,
        CACHE
    }

    enum Outlet {
        RESULTS,
        TRIAGE,
        DLQ,
        EVENTS,
        CIRCUITS,
        CASES,
        REPLAYS
    }
}
