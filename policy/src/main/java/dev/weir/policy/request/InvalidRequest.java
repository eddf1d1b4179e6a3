package dev.weir.policy.request;

import dev.weir.model.FailureReason;

/** A request that cannot be worked. The message names the field and the cause, and is safe to show. */
public final class InvalidRequest extends Exception {
    private final FailureReason reason;

    public InvalidRequest(String message) {
        this(FailureReason.INVALID_REQUEST, message);
    }

    public InvalidRequest(FailureReason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    /** Thrown on, a fault would come back with its record at every start and stop the partition for good. */
    static InvalidRequest unreadable(Throwable fault) {
        return new InvalidRequest(
                "The request could not be read (" + fault.getClass().getSimpleName() + ").");
    }

    public FailureReason reason() {
        return reason;
    }
}
