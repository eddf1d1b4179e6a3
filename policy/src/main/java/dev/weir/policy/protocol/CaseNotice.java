package dev.weir.policy.protocol;

import dev.weir.model.FailureReason;
import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** Word of a new case, for the one machine that tells people. It holds nothing of the input or the answer. */
public record CaseNotice(
        String caseId,
        String requestId,
        @Nullable String tenantId,
        @Nullable String taskType,
        FailureReason reason) implements Message {
    public static final String KEY = "cases";
}
