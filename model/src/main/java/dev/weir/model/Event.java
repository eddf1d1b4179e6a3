package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code events} topic: one transition. Fields that its type does not use are left out.
 *
 * @param until when a wait ends, where that is known
 * @param resultAt for a duplicate, when the first request had its latest result
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Event(
        Type type,
        Instant at,
        @Nullable String executionId,
        @Nullable String requestId,
        @Nullable String tenantId,
        @Nullable String taskType,
        @Nullable String model,
        @Nullable String detail,
        @Nullable Instant until,
        @Nullable String commandId,
        @Nullable String replayOf,
        @Nullable Instant resultAt,
        @Nullable Attempt attempt,
        @Nullable Result result) {

    /** The {@code detail} of a duplicate that has the content of the first request. */
    public static final String REPEAT = "repeat";

    public static final String CONFLICT = "conflict";

    public enum Type implements Labelled {
        ACCEPTED,
        DUPLICATE,
        DISPATCHED,
        ATTEMPTED,
        RETRY_SCHEDULED,
        FELL_BACK,
        WAITING,
        CACHE_ASKED,
        MEMORY_USED,
        CASE_OPENED,
        FINISHED,
        COMMAND_APPLIED,
        COMMAND_REFUSED,
        CIRCUIT_CHANGED,
        REPLAYED,
        UNDELIVERED
    }
}
