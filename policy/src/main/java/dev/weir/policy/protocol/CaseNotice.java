package dev.weir.policy.protocol;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.weir.model.FailureReason;
import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** Word of a new case, for the one machine that tells people. It holds nothing of the input or the answer, but for the {@code arguments} that Slack is to approve. */
public record CaseNotice(
        String caseId,
        String requestId,
        @Nullable String tenantId,
        @Nullable String taskType,
        FailureReason reason,
        @Nullable String tool,
        @JsonIgnore @Nullable String arguments)
        implements Message {
    public static final int LONGEST_ARGUMENTS = 2_500;
    public static final String KEY = "cases";
}
