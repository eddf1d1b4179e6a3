package dev.weir.simulator;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A provider described by numbers: start from {@link #HEALTHY} and add trouble.
 *
 * @param latency how long an answer takes; faults and rejections come at once
 * @param faults the share of calls that each fault spoils
 * @param apiKey the only key that is let in, or null to let in all
 * @param limitHeaders whether responses state the limits and how long to wait
 * @param answer null for a minimal value that fits the call's schema, or a short text if it has none
 */
public record Scenario(
        Duration latency,
        Map<Fault, Double> faults,
        long seed,
        @Nullable String apiKey,
        @Nullable Limit requestLimit,
        @Nullable Limit tokenLimit,
        boolean limitHeaders,
        @Nullable String answer) {

    public static final Scenario HEALTHY = new Scenario(Duration.ZERO, Map.of(), 0, null, null, null, true, null);

    /** At most {@code amount} in any {@code window}, for each model. Rejected calls do not count. */
    public record Limit(long amount, Duration window) {
        public Limit {
            if (amount < 1 || window.toMillis() < 1) {
                throw new IllegalArgumentException(
                        "a limit must be positive, not " + amount + " in " + window.toMillis() + " ms");
            }
        }
    }

    public Scenario {
        if (latency.isNegative()) {
            throw new IllegalArgumentException("the latency must not be negative");
        }
        faults = Map.copyOf(faults);
        double total = faults.values().stream().mapToDouble(Double::doubleValue).sum();
        if (total > 1 + 1e-9 || !faults.values().stream().allMatch(share -> share >= 0)) {
            throw new IllegalArgumentException(
                    "the shares of faults must be from 0 to 1, alone and together: " + faults);
        }
    }

    /** A new script, with empty windows and its random numbers at their start. */
    public ScenarioScript script() {
        return new ScenarioScript(this);
    }

    public Scenario withLatency(Duration latency) {
        return new Scenario(latency, faults, seed, apiKey, requestLimit, tokenLimit, limitHeaders, answer);
    }

    /** Replaces this fault's share, and keeps the other faults. */
    public Scenario withFault(Fault kind, double share) {
        var shares = new HashMap<>(faults);
        shares.put(kind, share);
        return new Scenario(latency, shares, seed, apiKey, requestLimit, tokenLimit, limitHeaders, answer);
    }

    public Scenario withSeed(long seed) {
        return new Scenario(latency, faults, seed, apiKey, requestLimit, tokenLimit, limitHeaders, answer);
    }

    public Scenario withApiKey(String apiKey) {
        return new Scenario(latency, faults, seed, apiKey, requestLimit, tokenLimit, limitHeaders, answer);
    }

    public Scenario withRequestLimit(int count, Duration window) {
        return new Scenario(latency, faults, seed, apiKey, new Limit(count, window), tokenLimit, limitHeaders, answer);
    }

    /** Counts a call's prompt and its answer. A call that can never fit is rejected as too long. */
    public Scenario withTokenLimit(long tokens, Duration window) {
        return new Scenario(
                latency, faults, seed, apiKey, requestLimit, new Limit(tokens, window), limitHeaders, answer);
    }

    public Scenario withLimitHeaders(boolean limitHeaders) {
        return new Scenario(latency, faults, seed, apiKey, requestLimit, tokenLimit, limitHeaders, answer);
    }

    public Scenario withAnswer(String answer) {
        return new Scenario(latency, faults, seed, apiKey, requestLimit, tokenLimit, limitHeaders, answer);
    }
}
