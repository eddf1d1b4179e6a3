package dev.weir.model;

import org.jspecify.annotations.Nullable;

/**
 * A call that an agent made to a tool.
 *
 * @param insteadOf the tool that the model named, if this one is its fallback
 */
public record ToolAction(
        String tool,
        @Nullable String insteadOf,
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
        return new ToolAction(tool, insteadOf, null, status, sideEffects, idempotencyKey, approvedBy);
    }
}
