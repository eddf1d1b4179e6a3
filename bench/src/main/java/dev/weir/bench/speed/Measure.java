package dev.weir.bench.speed;

import dev.weir.model.Labelled;
import java.time.Duration;
import java.util.Map;

/** What is measured, and under which conditions. */
public enum Measure implements Labelled {
    /** Requests a second, with a provider that answers at once. */
    INSTANT,
    /** Requests a second, with calls that take a second. */
    SLOW,
    /** The time that a request takes at a modest rate, with a provider that answers at once. */
    LATENCY;

    Duration callTime() {
        return this == SLOW ? Duration.ofSeconds(1) : Duration.ZERO;
    }

    /** For the load's and the peers' producers: batches help throughput, but waiting for them adds latency. */
    Map<String, Integer> producerSettings() {
        return Map.of("linger.ms", this == LATENCY ? 0 : 5);
    }
}
