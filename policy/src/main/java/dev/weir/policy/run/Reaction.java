package dev.weir.policy.run;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Task;

/** The decision matrix: what follows each outcome. */
enum Reaction {
    ACCEPT,
    /** Back off and try again, up to {@code max_attempts}. */
    RETRY,
    RETRY_ONCE,
    /** Wait as long as the provider asks, up to {@code max_rate_limited} times. */
    SLOW_DOWN,
    /** Leave the stage alone until it takes calls again. */
    STAND_OFF,
    /** Try once more with twice the output cap. */
    MAKE_ROOM,
    NEXT_STAGE,
    REPAIR,
    CORRECT,
    TRIAGE,
    DEGRADE,
    DLQ;

    static Reaction to(Outcome outcome, Task task) {
        Task.Choice choice = task.onOutcome().get(outcome);
        return choice == null ? byDefault(outcome) : chosen(choice);
    }

    static Reaction byDefault(Outcome outcome) {
        return switch (outcome) {
            case SUCCESS -> ACCEPT;
            case PROVIDER_ERROR, TIMEOUT, LOST -> RETRY;
            case RATE_LIMIT -> SLOW_DOWN;
            case QUOTA -> STAND_OFF;
            case INVALID_JSON -> REPAIR;
            case INVALID_OUTPUT, INVALID_TOOL_CALL, RULE_VIOLATION, CRITIC_REJECTED -> CORRECT;
            case LOW_CONFIDENCE, SAFETY_REFUSAL -> TRIAGE;
            case TRUNCATED -> MAKE_ROOM;
            case EMPTY_ANSWER, UNKNOWN_FAILURE -> RETRY_ONCE;
            case CONTEXT_OVERFLOW, MODEL_UNAVAILABLE, TOO_LARGE -> NEXT_STAGE;
            case AUTH, BAD_REQUEST -> DLQ;
        };
    }

    private static Reaction chosen(Task.Choice choice) {
        return switch (choice) {
            case RETRY -> RETRY;
            case FALLBACK -> NEXT_STAGE;
            case TRIAGE -> TRIAGE;
            case DEGRADE -> DEGRADE;
            case DLQ -> DLQ;
        };
    }
}
