package dev.weir.policy.protocol;

import dev.weir.model.Priority;
import dev.weir.model.RiskLevel;
import org.jspecify.annotations.Nullable;

/**
 * What a request asks for, apart from its payload.
 *
 * @param taskType null only if the request was refused before its task was known
 * @param maxCost in billionths of a dollar
 * @param route null for the task's own chain
 * @param promptTokens an estimate
 * @param bytes the size of the record
 * @param questionHash a digest of what is asked, whoever asks it; null if the answer is not to be shared
 * @param inputHash a digest of the input or the messages alone
 * @param contentHash tells a repeat of the request from another request with the same id
 */
public record Terms(
        String requestId,
        @Nullable String tenantId,
        @Nullable String userId,
        @Nullable String sessionId,
        @Nullable String taskType,
        Priority priority,
        RiskLevel riskLevel,
        @Nullable Long maxLatencyMs,
        @Nullable Long maxCost,
        @Nullable Integer maxOutputTokens,
        @Nullable String modelProfile,
        @Nullable String promptVersion,
        @Nullable String route,
        int promptTokens,
        int bytes,
        @Nullable String questionHash,
        boolean hasMetadata,
        String contentHash,
        @Nullable String inputHash) {}
