package dev.weir.policy.protocol;

/** Names one try of one execution. A message that carries any but the current one is stale. */
public record AttemptId(String executionId, int serial) {}
