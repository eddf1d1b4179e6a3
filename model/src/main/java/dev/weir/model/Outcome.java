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
    TOO_LARGE;

    /** The kind of a failure. */
    public enum Bucket implements Labelled {
        NONE,
        TRANSIENT,
        QUOTA,
        SCHEMA,
        SEMANTIC,
        REQUEST,
        SAFETY;

        public boolean isAboutTheAnswer() {
            return this == SCHEMA || this == SEMANTIC;
        }
    }

    public Bucket bucket() {
        return switch (this) {
            case SUCCESS -> Bucket.NONE;
            case PROVIDER_ERROR, TIMEOUT, RATE_LIMIT, LOST, EMPTY_ANSWER, UNKNOWN_FAILURE -> Bucket.TRANSIENT;
            case QUOTA -> Bucket.QUOTA;
            case INVALID_JSON, INVALID_OUTPUT, INVALID_TOOL_CALL, TRUNCATED -> Bucket.SCHEMA;
            case RULE_VIOLATION, CRITIC_REJECTED, LOW_CONFIDENCE -> Bucket.SEMANTIC;
            case CONTEXT_OVERFLOW, MODEL_UNAVAILABLE, AUTH, BAD_REQUEST, TOO_LARGE -> Bucket.REQUEST;
            case SAFETY_REFUSAL -> Bucket.SAFETY;
        };
    }
}
