package dev.weir.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code results} topic. Each execution has exactly one that is final.
 *
 * <p>The outputs and tool calls are set only in a final result, and only for an answer that passed every check or for
 * the task's {@code degrade} output.
 *
 * @param replayOf the failed execution that this one replays
 * @param message safe to show to an end user
 * @param actions the calls that an agent made to tools, those of the executions that it replays too
 * @param costUsd covers every attempt; null when a model that was paid has no price
 */
public record Result(
        String requestId,
        String executionId,
        @Nullable String replayOf,
        @Nullable String taskType,
        @Nullable String tenantId,
        @Nullable String userId,
        @Nullable String sessionId,
        @Nullable JsonText metadata,
        Status status,
        @JsonProperty("final") boolean isFinal,
        @Nullable FailureReason failureReason,
        @Nullable String message,
        @Nullable JsonText parsedOutput,
        @Nullable String rawOutput,
        @Nullable JsonText toolCalls,
        Validation validationStatus,
        List<String> flags,
        @Nullable String model,
        @Nullable String primaryModel,
        boolean fallbackUsed,
        int fallbackDepth,
        boolean cached,
        boolean humanReviewRequired,
        @Nullable String caseId,
        @Nullable String decidedBy,
        @Nullable String promptVersion,
        long tokensIn,
        long tokensOut,
        @Nullable BigDecimal costUsd,
        long latencyMs,
        List<Attempt> attempts,
        List<ToolAction> actions) {
    /** A result that was written before there were agents has no {@code actions}. */
    public Result {
        actions = requireNonNullElse(actions, List.of());
    }

    /** Whether a tool with side effects ran, or may have. */
    public boolean hadSideEffects() {
        return actions.stream().anyMatch(action -> action.sideEffects() && action.status() != ToolAction.Status.ERROR);
    }

    public Result withRequestId(String other) {
        return new Result(
                other,
                executionId,
                replayOf,
                taskType,
                tenantId,
                userId,
                sessionId,
                metadata,
                status,
                isFinal,
                failureReason,
                message,
                parsedOutput,
                rawOutput,
                toolCalls,
                validationStatus,
                flags,
                model,
                primaryModel,
                fallbackUsed,
                fallbackDepth,
                cached,
                humanReviewRequired,
                caseId,
                decidedBy,
                promptVersion,
                tokensIn,
                tokensOut,
                costUsd,
                latencyMs,
                attempts,
                actions);
    }

    public enum Status implements Labelled {
        SUCCESS,
        DEGRADED,
        TRIAGE,
        FAILED
    }

    /** What the checks said of the last answer. {@code SKIPPED} means that there was no answer to check. */
    public enum Validation implements Labelled {
        PASSED,
        FAILED,
        SKIPPED
    }
}
