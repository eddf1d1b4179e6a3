package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code events} topic: one transition. Fields that its type does not use are left out.
 *
 * @param until when a wait ends, where that is known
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
        @Nullable Attempt attempt,
        @Nullable Result result) {

    /** The record header that repeats the type, so that a consumer can skip events without parsing them. */
    public static final String TYPE_HEADER = "weir.event";

    public enum Type implements Labelled {
        ACCEPTED,
        DUPLICATE,
        DISPATCHED,
        ATTEMPTED,
        RETRY_SCHEDULED,
        FELL_BACK,
        WAITING,
        CACHE_ASKED,
        CASE_OPENED,
        FINISHED,
        COMMAND_APPLIED,
        COMMAND_REFUSED,
        CIRCUIT_CHANGED
    }
}
