package dev.weir.simulator;

/** A way in which a {@link Scenario} spoils a share of its calls. */
public enum Fault {
    SERVER_ERROR,
    RATE_LIMIT,
    QUOTA,
    HANG,
    RESET,
    TRUNCATED,
    /** Prose in place of the answer, from which no JSON can be recovered. */
    INVALID_JSON,
    REFUSAL,
    EMPTY
}
