package dev.weir.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the compacted {@code circuits} topic, keyed by model.
 *
 * @param cause why it is not closed
 * @param probeAt when the next probe may go; null unless it is open and will be probed
 */
public record CircuitStatus(
        String model,
        State state,
        @Nullable Cause cause,
        @Nullable Instant since,
        @Nullable Instant probeAt) {
    public enum State implements Labelled {
        CLOSED,
        OPEN,
        /** Open, with the one probe on its way. */
        PROBING
    }

    public enum Cause implements Labelled {
        FAULTS,
        QUOTA,
        /** Calls have stopped coming back, and none has timed out yet. */
        HANGING,
        MANUAL
    }
}
