package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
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
        @Nullable Result result,
        @Nullable Entry entry,
        @Nullable CallDetail call,
        @Nullable Feedback feedback) {
    /** The {@code detail} of a duplicate that has the content of the first request. */
    public static final String REPEAT = "repeat";

    public static final String CONFLICT = "conflict";

    /** The {@code detail} of a result whose execution has been in triage before, for more than an approval. */
    public static final String AFTER_REVIEW = "after_review";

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
        UNDELIVERED,
        FEEDBACK
    }

    /** How a request came in. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String trigger,
            @Nullable String inputHash,
            @Nullable String userId,
            @Nullable String sessionId) {}

    /** What a result leaves out of an attempt. {@code output} is cut if it is long, and may have failed its checks. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record CallDetail(
            Step step,
            long tokensIn,
            long tokensOut,
            @Nullable BigDecimal costUsd,
            @Nullable String output) {}

    /** The part of a request's work that an attempt does. */
    public enum Step implements Labelled {
        ANSWER,
        PLANNER,
        TOOL,
        REDUCER,
        REPAIR,
        CRITIC
    }

    /** {@code score} is 1 for a good result and -1 for a bad one. */
    public record Feedback(int score, @Nullable String comment) {}

    /** Whether it has the result by which its execution is judged: the final one, or the first that asks a person to step in. */
    @JsonIgnore
    public boolean isVerdict() {
        return result != null
                && !AFTER_REVIEW.equals(detail)
                && result.failureReason() != FailureReason.APPROVAL_REQUIRED;
    }
}
