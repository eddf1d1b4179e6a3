package dev.weir.bench.peer;

import org.jspecify.annotations.Nullable;

/**
 * What is set for each instance of the peer.
 *
 * @param concurrency how many requests it works at a time
 * @param callsPerMinute its share of a known limit, or null if none is known
 */
public record Tuning(int concurrency, @Nullable Integer callsPerMinute) {
    @Override
    public String toString() {
        return concurrency + " at a time" + (callsPerMinute == null ? "" : ", " + callsPerMinute + " calls/min");
    }
}
