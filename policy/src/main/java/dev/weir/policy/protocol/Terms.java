package dev.weir.policy.protocol;

import dev.weir.model.Priority;
import dev.weir.model.RiskLevel;
import org.jspecify.annotations.Nullable;

/**
 * What a request asks for, apart from its payload.
 *
 * @param taskType null only if the request was refused before its task was known
 * @param maxCost in billionths of a dollar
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
        @Nullable String modelProfile,
        @Nullable String promptVersion,
        int payloadBytes,
        boolean hasMetadata,
        String contentHash) {}
