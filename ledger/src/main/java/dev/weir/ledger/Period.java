package dev.weir.ledger;

import dev.weir.model.Outcome;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that happened in one minute, hour or day, for a chart. Times are those of whole requests. */
public record Period(
        Instant at,
        long accepted,
        Map<String, Long> verdicts,
        Map<String, Long> attemptsByKind,
        List<Calls> calls,
        long cacheHits,
        long tokens,
        BigDecimal costUsd,
        @Nullable Long p50Ms,
        @Nullable Long p95Ms) {
    /** {@code faults} are failures that are no fault of the answer's, and {@code fault} is the commonest. */
    public record Calls(
            String name, long count, long faults, @Nullable String fault, long rejected, BigDecimal costUsd) {}

    public static Period of(Instant at, Counts counts) {
        Histogram times = Histogram.of(counts, Counting.REQUEST);
        return new Period(
                at,
                counts.sum(Measure.ACCEPTED),
                counts.by(Measure.VERDICTS, labels -> labels.getFirst()),
                counts.by(Measure.ATTEMPTS, labels -> labels.getFirst()),
                calls(counts),
                counts.sum(Measure.CACHE_HITS),
                counts.sum(Measure.TOKENS_IN) + counts.sum(Measure.TOKENS_OUT),
                Columns.usd(counts.sum(Measure.COST)),
                times.percentile(0.5),
                times.percentile(0.95));
    }

    private static List<Calls> calls(Counts counts) {
        Map<String, Map<Outcome, Long>> outcomes = new TreeMap<>();
        counts.by(Measure.ATTEMPTS, labels -> labels.subList(1, 3))
                .forEach((labels, count) -> outcomes.computeIfAbsent(
                                labels.getFirst(), name -> new EnumMap<>(Outcome.class))
                        .put(Outcome.valueOf(labels.get(1).toUpperCase(Locale.ROOT)), count));
        Map<String, Long> costs = counts.by(Measure.ATTEMPT_COST, labels -> labels.get(1));
        return outcomes.entrySet().stream()
                .map(callee -> calls(callee.getKey(), callee.getValue(), costs.getOrDefault(callee.getKey(), 0L)))
                .toList();
    }

    private static Calls calls(String name, Map<Outcome, Long> outcomes, long cost) {
        long count = total(outcomes);
        outcomes.remove(Outcome.SUCCESS);
        long failed = total(outcomes);
        outcomes.keySet().removeIf(outcome -> outcome.bucket().isAboutTheAnswer());
        String fault = outcomes.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(commonest -> commonest.getKey().label())
                .orElse(null);
        return new Calls(name, count, total(outcomes), fault, failed - total(outcomes), Columns.usd(cost));
    }

    private static long total(Map<Outcome, Long> outcomes) {
        return outcomes.values().stream().mapToLong(Long::longValue).sum();
    }
}
