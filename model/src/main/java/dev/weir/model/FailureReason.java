package dev.weir.model;

/** Why a request did not succeed: the outcome of its last attempt, or something that no attempt caused. */
public enum FailureReason implements Labelled {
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
    TOO_LARGE,
    INVALID_REQUEST,
    UNKNOWN_TASK,
    DUPLICATE_ID,
    DEADLINE_EXCEEDED,
    BUDGET_EXCEEDED,
    CALL_LIMIT,
    STEP_LIMIT,
    REVIEW_REQUIRED,
    APPROVAL_REQUIRED,
    REJECTED,
    CANCELLED;

    /** The reason of the same name. {@link Outcome#SUCCESS} has none. */
    public static FailureReason of(Outcome outcome) {
        return valueOf(outcome.name());
    }
}
