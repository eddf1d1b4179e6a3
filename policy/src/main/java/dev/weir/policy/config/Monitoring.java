package dev.weir.policy.config;

import org.jspecify.annotations.Nullable;

/** What an instance tells of itself. */
public record Monitoring(boolean metrics, @Nullable Tracing tracing, Alerts alerts) {
    /** {@code sample} is the share that is traced of the requests that bring no trace. */
    public record Tracing(Webhook collector, double sample) {}
}
