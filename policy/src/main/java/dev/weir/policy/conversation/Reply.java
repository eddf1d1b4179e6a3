package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A provider's reply, classified but not yet checked against the task.
 *
 * @param httpStatus null if no response began
 * @param text the answer without its reasoning; for a truncated or provider-rejected answer, what there is of it
 * @param usage null if the reply does not state it
 * @param waitMs how long the reply asks callers to wait, or 0
 * @param error what went wrong, short and free of secrets; null on success
 * @param reasoning see {@link Part.Reasoning}; set only beside tool calls
 */
public record Reply(
        Outcome outcome,
        @Nullable Integer httpStatus,
        String text,
        List<Part.ToolCall> toolCalls,
        @Nullable Usage usage,
        long waitMs,
        @Nullable RateLimits rateLimits,
        @Nullable String error,
        Circumstance circumstance,
        @Nullable JsonText reasoning) {
    public Reply(
            Outcome outcome,
            @Nullable Integer httpStatus,
            String text,
            List<Part.ToolCall> toolCalls,
            @Nullable Usage usage,
            long waitMs,
            @Nullable RateLimits rateLimits,
            @Nullable String error,
            Circumstance circumstance) {
        this(outcome, httpStatus, text, toolCalls, usage, waitMs, rateLimits, error, circumstance, null);
    }

    public Reply saying(String words, List<Part.ToolCall> calls) {
        return new Reply(outcome, httpStatus, words, calls, usage, waitMs, rateLimits, error, circumstance);
    }

    public Reply rejected(Outcome why, String fault) {
        return new Reply(why, httpStatus, text, List.of(), usage, waitMs, rateLimits, fault, circumstance);
    }

    /** What the outcome alone does not tell. */
    public enum Circumstance {
        NONE,
        /** No connection was made, so nothing can be billed. */
        NEVER_SENT,
        /** The call was sent and no whole reply came back, so it may be billed. */
        UNANSWERED,
        /** A bad request that blames the native schema or JSON mode. It may pass with the schema in the prompt. */
        SCHEMA_REFUSED,
        /** An eval made the reply up, so it says nothing of the model or the tool. */
        STAGED
    }
}
