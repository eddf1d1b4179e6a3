package dev.weir.bench.speed;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;

/** A trial and what it showed. */
record Score(Trial trial, Figures figures) {
    static final List<String> HEADER =
            List.of("Measure", "Contender", "Setting", "Requests/s", "Trend", "Median ms", "p99 ms", "CPU ms/request");

    List<String> row() {
        Figures.Latency latency = figures.latency();
        return List.of(
                trial.measure().label(),
                trial.entrant().contender().title(),
                trial.entrant().setting(),
                format("%,.0f", figures.perSecond()) + (wasEased() ? " (half of what it sustains)" : ""),
                latency == null ? format("%+.0f%%", 100 * figures.trend()) : "",
                latency == null ? "" : format("%.1f", latency.medianMs()),
                latency == null ? "" : format("%.1f", latency.p99Ms()),
                format("%.2f", figures.cpuMs()));
    }

    /** Whether its latency was measured at less than the usual rate, in its favour. */
    private boolean wasEased() {
        return trial.measure() == Measure.LATENCY && figures.perSecond() < Meter.LATENCY_RATE;
    }

    Figures.Latency latency() {
        return requireNonNull(figures.latency());
    }

    @FormatMethod
    private static String format(String format, Object... figures) {
        return String.format(Locale.ROOT, format, figures);
    }
}
