package dev.weir.policy.config;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** How transient faults are retried on one stage. {@code jitter} is the share by which a delay may vary either way. */
public record Retry(
        int maxAttempts, Duration baseDelay, double multiplier, double jitter, Duration maxDelay, int maxRateLimited) {

    public static final Retry DEFAULT = new Retry(3, Duration.ofSeconds(2), 2, 0.3, Duration.ofSeconds(30), 10);

    /** The pause, in milliseconds, after a stage's {@code failures}th failure. */
    public long delayAfter(int failures, RandomGenerator random) {
        double ceiling = maxDelay.toMillis();
        double delay = Math.min(ceiling, baseDelay.toMillis() * Math.pow(multiplier, failures - 1));
        // The range is cut, not the draw, so that retries at the ceiling still spread out.
        double shortest = delay * (1 - jitter);
        double longest = Math.min(ceiling, delay * (1 + jitter));
        return Math.round(shortest + (longest - shortest) * random.nextDouble());
    }
}
