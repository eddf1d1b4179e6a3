package dev.weir.policy.agent;

import dev.weir.model.JsonText;
import org.jspecify.annotations.Nullable;

/** One call of a tool. The ids are the request's own, which no model can change. */
public record ToolRequest(
        JsonText arguments,
        String idempotencyKey,
        String requestId,
        @Nullable String tenantId,
        @Nullable String userId,
        @Nullable String sessionId) {}
