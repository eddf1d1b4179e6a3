package dev.weir.ledger;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.weir.model.Event;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a request through the pipeline, as far as the ledger has seen it.
 *
 * @param runKey the key of its machine, to which commands go
 * @param status {@code pending}, or that of its result
 * @param calling the model whose answer it waits for
 * @param result null while it is pending
 */
public record Execution(
        String executionId,
        @JsonIgnore String runKey,
        String requestId,
        @Nullable String tenantId,
        @Nullable String taskType,
        @Nullable String replayOf,
        Instant acceptedAt,
        Instant updatedAt,
        String status,
        @Nullable String calling,
        @Nullable String trigger,
        @Nullable String inputHash,
        Event.@Nullable Feedback feedback,
        @Nullable JsonText result) {
    public static final String PENDING = "pending";

    @JsonIgnore
    public boolean hasEnded() {
        return !status.equals(PENDING) && !status.equals(Result.Status.TRIAGE.label());
    }
}
