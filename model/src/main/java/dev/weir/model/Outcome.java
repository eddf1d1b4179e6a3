package dev.weir.model;

/** How one attempt ended. It comes from status, headers, codes and checks, never from the words of an answer. */
public enum Outcome implements Labelled {
    SUCCESS,
    PROVIDER_ERROR,
    TIMEOUT,
    RATE_LIMIT,
    QUOTA,
    LOST,
    INVALID_JSON,
    INVALID_OUTPUT,
    INVALID_TOOL_CALL,
    RULE_VIOLATION,
    CRITIC_REJECTED,
    LOW_CONFIDENCE,
    TRUNCATED,
    EMPTY_ANSWER,
    UNKNOWN_FAILURE,
    CONTEXT_OVERFLOW,
    MODEL_UNAVAILABLE,
    AUTH,
    BAD_REQUEST,
    SAFETY_REFUSAL,
    /** The reply was past the limit on size or depth. */
    TOO_LARGE
}
