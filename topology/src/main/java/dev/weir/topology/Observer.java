package dev.weir.topology;

import dev.weir.model.Event;
import dev.weir.policy.machine.Header;
import java.util.List;
import java.util.Map;

/**
 * Hears what this instance's flow does. It is called on the stream threads and before their commits, so it must not wait,
 * and hears again of what an aborted transaction did.
 */
public interface Observer {
    /** The events of attempts and results have their request's trace among their {@code headers}. */
    void published(Event event, List<Header> headers);

    /** How many tickets wait at a partition's desks, by model or tool. It is empty once the partition has left. */
    default void waiting(int partition, Map<String, Integer> tickets) {}
}
