package dev.weir.policy.config;

import dev.weir.model.Labelled;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When people are told of trouble. An alert that is off has no threshold.
 *
 * @param budget the share of a tenant's budget
 * @param minRequests fewer than these are not judged
 */
public record Alerts(boolean circuit, @Nullable Double budget, Map<Measure, Double> thresholds, int minRequests) {
    public static final Alerts OFF = new Alerts(false, null, Map.of(), 1);

    /** What is watched of each task. The fallback rate's threshold is a share, and the others' a multiple of the week before. */
    public enum Measure implements Labelled {
        FALLBACK_RATE,
        DLQ_RATE,
        TRIAGE_RATE,
        P95_LATENCY,
        TOKENS
    }
}
