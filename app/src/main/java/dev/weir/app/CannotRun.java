package dev.weir.app;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;

/** Weir cannot do the job, for a reason that the message tells the user in full. The exit status is 2. */
public final class CannotRun extends RuntimeException {
    public CannotRun(String message) {
        super(message);
    }

    public CannotRun(String message, Throwable cause) {
        super(message, cause);
    }

    /** Names what was being done, and the first cause of its failure. */
    public static CannotRun of(String doing, Throwable fault) {
        Throwable cause = Throwables.getRootCause(fault);
        String reason = cause instanceof java.nio.file.NoSuchFileException
                ? "no such file"
                : cause instanceof java.nio.file.AccessDeniedException
                        ? "permission denied"
                        : requireNonNullElse(cause.getMessage(), cause.toString());
        return new CannotRun(doing + ": " + reason, fault);
    }
}
