package dev.weir.policy.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a task remembers.
 *
 * @param turns how many of a session's last turns are shown as they were
 * @param summaryEvery how many older turns gather before they are summarised
 * @param ttl how long an idle session is kept
 * @param facts null if none are kept
 */
public record Memory(
        String model,
        int turns,
        int summaryEvery,
        Duration ttl,
        @Nullable Facts facts) {
    public record Facts(double minSimilarity, int max) {}
}
