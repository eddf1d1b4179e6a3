package dev.weir.policy.protocol;

import dev.weir.policy.agent.Transcript;
import org.jspecify.annotations.Nullable;

/** The failed execution that a request replays, and the steps that it had finished if it was an agent's. */
public record Lineage(String replayOf, @Nullable Transcript transcript) {}
