package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code triage} topic: the fields of the pending result, and what a reviewer needs.
 *
 * @param input the request's input or messages; null if it does not fit
 * @param answers oldest first; the oldest are left out if they do not fit
 * @param proposedCall the call that needs approval, or whose outcome is unknown
 */
public record TriageCase(
        @JsonUnwrapped Result result,
        @Nullable JsonText input,
        List<Answer> answers,
        @Nullable ProposedCall proposedCall) {
    /** {@code arguments} is null if they do not fit, and {@code expiresAt} if the case waits for good. */
    public record ProposedCall(
            String tool,
            @Nullable JsonText arguments,
            String idempotencyKey,
            @Nullable Instant expiresAt) {}

    public record Answer(String model, String output, Outcome outcome, List<String> errors) {}
}
