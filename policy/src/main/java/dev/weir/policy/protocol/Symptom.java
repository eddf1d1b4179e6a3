package dev.weir.policy.protocol;

import dev.weir.policy.conversation.Reply;

/** What the end of a call says about its model. */
public enum Symptom {
    /** No call was made. */
    UNUSED,
    /** The provider replied, be it with a bad answer or a refusal of the request. */
    ALIVE,
    FAULT,
    RATE_LIMITED,
    QUOTA,
    /** The call was lost, or the caller's deadline cut it off. */
    UNKNOWN;

    public static Symptom of(RunMessage.Classified reply) {
        if (reply.circumstance() == Reply.Circumstance.STAGED) {
            return UNUSED;
        }
        return switch (reply.outcome()) {
            case PROVIDER_ERROR -> FAULT;
            case TIMEOUT -> reply.cutShort() ? UNKNOWN : FAULT;
            case RATE_LIMIT -> RATE_LIMITED;
            case QUOTA -> QUOTA;
            case LOST -> UNKNOWN;
            default -> reply.circumstance() == Reply.Circumstance.NEVER_SENT ? UNUSED : ALIVE;
        };
    }
}
