package dev.weir.policy.agent;

import com.google.common.base.Ascii;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a call of a tool ended.
 *
 * @param outcome {@code SUCCESS}; one that is worth a retry: {@code PROVIDER_ERROR}, {@code TIMEOUT} or {@code RATE_LIMIT}; or
 *     one that is not: {@code BAD_REQUEST} or {@code AUTH}
 * @param circumstance {@code UNANSWERED} if the tool may have acted and has not said so
 */
public record ToolReply(
        Outcome outcome,
        @Nullable Integer httpStatus,
        Envelope envelope,
        long waitMs,
        Reply.Circumstance circumstance) {
    /** As the gate and the matrix take it. */
    public Reply asReply() {
        Envelope.Fault fault = envelope.error();
        return new Reply(
                outcome,
                httpStatus,
                "",
                List.of(),
                null,
                waitMs,
                null,
                fault == null ? null : Ascii.truncate(fault.code() + ": " + fault.message(), 500, "…"),
                circumstance);
    }
}
