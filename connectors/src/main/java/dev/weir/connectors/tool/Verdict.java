package dev.weir.connectors.tool;

import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Reply.Circumstance;

/** What a failure means for the call's next step. */
record Verdict(Outcome outcome, Circumstance circumstance) {
    static final Verdict REFUSED = new Verdict(Outcome.BAD_REQUEST, Circumstance.NONE);
    static final Verdict UNREACHED = new Verdict(Outcome.PROVIDER_ERROR, Circumstance.NEVER_SENT);
    static final Verdict LOST = new Verdict(Outcome.PROVIDER_ERROR, Circumstance.UNANSWERED);

    /** For a status other than 2xx. */
    static Verdict ofStatus(int status) {
        return switch (status) {
            case 401, 403 -> new Verdict(Outcome.AUTH, Circumstance.NONE);
            case 408 -> LOST;
            case 429 -> new Verdict(Outcome.RATE_LIMIT, Circumstance.NONE);
            default ->
                switch (status / 100) {
                    // A 303 may follow an action that is done.
                    case 3 -> new Verdict(Outcome.BAD_REQUEST, Circumstance.UNANSWERED);
                    case 4 -> REFUSED;
                    default -> LOST;
                };
        };
    }

    boolean retryable() {
        return outcome != Outcome.BAD_REQUEST && outcome != Outcome.AUTH;
    }

    /** An envelope's {@code error.code}, where the tool states none. */
    String code() {
        return switch (outcome) {
            case BAD_REQUEST -> "rejected";
            case AUTH -> "unauthorized";
            case RATE_LIMIT -> "rate_limited";
            case TIMEOUT -> "timeout";
            default -> "unavailable";
        };
    }
}
