package dev.weir.policy.run;

import dev.weir.model.FailureReason;

/** What an end user may be told. It names no provider, model or key, and quotes no answer. */
final class Wording {
    static final String IN_REVIEW = "The request is waiting for a person to review it.";

    private Wording() {}

    static String of(FailureReason reason) {
        return switch (reason) {
            case PROVIDER_ERROR, TIMEOUT, LOST, UNKNOWN_FAILURE, MODEL_UNAVAILABLE ->
                "The service is unavailable. Try again later.";
            case RATE_LIMIT, QUOTA -> "The service is at its limit. Try again later.";
            case INVALID_JSON,
                    INVALID_OUTPUT,
                    INVALID_TOOL_CALL,
                    RULE_VIOLATION,
                    CRITIC_REJECTED,
                    LOW_CONFIDENCE,
                    TRUNCATED,
                    EMPTY_ANSWER,
                    CALL_LIMIT,
                    STEP_LIMIT -> "No dependable answer was found.";
            case CONTEXT_OVERFLOW -> "The request is too long for the model.";
            case TOO_LARGE -> "The answer is too large.";
            case AUTH -> "The service is not set up correctly: its credentials were refused.";
            case BAD_REQUEST, INVALID_REQUEST -> "The request was not accepted.";
            case SAFETY_REFUSAL -> "The request was declined.";
            case UNKNOWN_TASK -> "task_type names a task that no longer exists.";
            case DUPLICATE_ID -> "request_id was already used for a different request.";
            case DEADLINE_EXCEEDED -> "No answer was ready in time.";
            case BUDGET_EXCEEDED -> "The request does not fit its budget.";
            case REVIEW_REQUIRED, APPROVAL_REQUIRED -> IN_REVIEW;
            case REJECTED -> "A reviewer rejected the answer.";
            case CANCELLED -> "The request was cancelled.";
        };
    }
}
