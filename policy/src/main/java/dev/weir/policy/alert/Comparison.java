package dev.weir.policy.alert;

import dev.weir.policy.config.Alerts.Measure;
import java.util.Locale;

/** One measure of a task's latest requests, against its setting and the week before. */
record Comparison(Measure measure, double setting, Sample lately, Sample before) {
    /** Fewer requests than these are an anecdote, whatever their share. */
    private static final int LEAST_AFFECTED = 5;

    /** How many standard deviations a count must be above what the week before would lead one to expect. */
    private static final int DEVIATIONS = 4;

    private static final double RATE_FLOOR = 0.01;
    private static final double LATENCY_FLOOR_MS = 1_000;
    private static final double TOKENS_FLOOR = 100;

    static boolean needsHistory(Measure measure) {
        return measure != Measure.FALLBACK_RATE;
    }

    boolean isBad() {
        return switch (measure) {
            case FALLBACK_RATE -> of(lately) > threshold() && lately.fallbacks() >= LEAST_AFFECTED;
            case DLQ_RATE -> of(lately) >= threshold() && isNoChance(lately.dead());
            case TRIAGE_RATE -> of(lately) >= threshold() && isNoChance(lately.triaged());
            case P95_LATENCY -> of(lately) >= threshold() && lately.atLeastAsSlowAs(threshold()) >= LEAST_AFFECTED;
            case TOKENS -> of(lately) >= threshold();
        };
    }

    /** Halfway back, so that a value which hovers at the threshold is one incident. */
    boolean isWellAgain() {
        return of(lately) < (baseline() + threshold()) / 2;
    }

    Alert.Figures figures() {
        return new Alert.Figures(of(lately), threshold(), needsHistory(measure) ? baseline() : null);
    }

    String describe(String task) {
        String what = switch (measure) {
            case FALLBACK_RATE -> "fallback rate";
            case DLQ_RATE -> "DLQ rate";
            case TRIAGE_RATE -> "triage rate";
            case P95_LATENCY -> "p95 latency";
            case TOKENS -> "use of tokens";
        };
        return String.format(
                Locale.ROOT,
                "The %s of task %s is %s over its last %,d requests%s.",
                what,
                task,
                shown(of(lately)),
                lately.requests(),
                needsHistory(measure) ? ", against " + shown(baseline()) + " in the week before" : "");
    }

    /** The floors keep a step from nothing to next to nothing quiet. */
    private double threshold() {
        return switch (measure) {
            case FALLBACK_RATE -> setting;
            case DLQ_RATE, TRIAGE_RATE -> Math.max(RATE_FLOOR, setting * baseline());
            case P95_LATENCY -> Math.max(LATENCY_FLOOR_MS, setting * baseline());
            case TOKENS -> Math.max(TOKENS_FLOOR, setting * baseline());
        };
    }

    private double baseline() {
        return needsHistory(measure) ? of(before) : 0;
    }

    private boolean isNoChance(long affected) {
        double expected = baseline() * lately.requests();
        return affected >= LEAST_AFFECTED && affected > expected + DEVIATIONS * Math.sqrt(expected * (1 - baseline()));
    }

    private double of(Sample sample) {
        return switch (measure) {
            case FALLBACK_RATE -> sample.perRequest(sample.fallbacks());
            case DLQ_RATE -> sample.perRequest(sample.dead());
            case TRIAGE_RATE -> sample.perRequest(sample.triaged());
            case P95_LATENCY -> (double) sample.p95Ms();
            case TOKENS -> sample.perRequest(sample.tokens());
        };
    }

    private String shown(double value) {
        return switch (measure) {
            case FALLBACK_RATE, DLQ_RATE, TRIAGE_RATE -> String.format(Locale.ROOT, "%.1f%%", 100 * value);
            case P95_LATENCY -> String.format(Locale.ROOT, "%,.1f s", value / 1_000);
            case TOKENS -> String.format(Locale.ROOT, "%,.0f a request", value);
        };
    }
}
