package dev.weir.bench.speed;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a trial's window showed.
 *
 * @param trend how much faster the window's second half was than its first; far from 0, the rate was not steady
 * @param cpuMs for each request, in the contender's processes; the broker and the simulator are left out
 * @param latency null unless latency was the measure
 */
record Figures(
        double perSecond,
        double trend,
        double cpuMs,
        @Nullable Latency latency) {
    record Latency(double medianMs, double p99Ms) {
        static Latency of(List<Duration> times) {
            List<Duration> sorted = times.stream().sorted().toList();
            return new Latency(nearestRankMs(sorted, 0.5), nearestRankMs(sorted, 0.99));
        }

        private static double nearestRankMs(List<Duration> sorted, double quantile) {
            return sorted.get((int) Math.ceil(quantile * sorted.size()) - 1).toNanos() / 1e6;
        }
    }
}
