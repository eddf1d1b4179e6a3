package dev.weir.app.ops;

/** An operation is not done, for a reason that the message gives in full and that is safe to show to its caller. */
public final class Refused extends RuntimeException {
    public enum Kind {
        INVALID,
        TOO_LARGE,
        UNKNOWN_TASK,
        NOT_FOUND,
        FORBIDDEN,
        /** Something else came first, or what was asked does not pass the checks. */
        CONFLICT,
        /** The ledger has not caught up, so its answer might be wrong. */
        BEHIND
    }

    private final Kind kind;

    public Refused(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
