package dev.weir.model;

import org.jspecify.annotations.Nullable;

/**
 * A call that an agent made to a tool.
 *
 * @param tool the one that was called, which may be the fallback of the one that the model named
 */
public record ToolAction(
        String tool,
        @Nullable JsonText arguments,
        Status status,
        boolean sideEffects,
        String idempotencyKey,
        @Nullable String approvedBy) {
    public enum Status implements Labelled {
        OK,
        ERROR,
        /** The call may have been made, and the tool did not say. */
        UNKNOWN
    }

    public ToolAction withoutArguments() {
        return new ToolAction(tool, null, status, sideEffects, idempotencyKey, approvedBy);
    }
}
