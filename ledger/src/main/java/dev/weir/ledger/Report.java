package dev.weir.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.model.Attempt;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one task, or all of them, did over some time. An execution counts by its verdict, which a reviewer's decision does
 * not change; money counts at its final result.
 *
 * @param task null for all
 * @param passedAt of those that {@code tried} a model, how many got a passing answer at each attempt
 * @param failuresByBucket failed attempts
 * @param unpriced results that were paid for at no known price, and are left out of every cost
 */
public record Report(
        @Nullable String task,
        long accepted,
        Map<String, Long> ended,
        Map<String, Long> verdicts,
        Map<String, Long> reasons,
        long tried,
        Map<Integer, Long> passedAt,
        @Nullable Double firstAttemptRate,
        long attempts,
        Map<String, Long> failuresByBucket,
        Map<String, Long> errors,
        Collisions rateLimitRetries,
        List<Fate> fates,
        List<Timing> steps,
        long tokensIn,
        long tokensOut,
        BigDecimal costUsd,
        long unpriced,
        @Nullable BigDecimal costPerSuccessUsd,
        Retries retries,
        Cache cache) {
    /** Below this share of first attempts that pass, a prompt or a model is worth changing. */
    public static final double GOOD_FIRST_ATTEMPT_RATE = 0.9;

    private static final int ERRORS_LISTED = 10;

    /** The calls that followed a rate limit of their model, and those of them that met it again. */
    public record Collisions(long made, long limitedAgain) {}

    /** The executions that started at a model or used a tool, and how many of them came to each end. */
    public record Fate(String kind, String name, long executions, long fallback, long triage, long dlq) {}

    public record Timing(
            String step,
            @Nullable String name,
            long count,
            @Nullable Long p50Ms,
            @Nullable Long p95Ms) {}

    /** Retries, corrections, repairs and fallbacks; and the executions that they brought an answer. */
    public record Retries(long calls, BigDecimal costUsd, long rescued) {}

    /** {@code savedUsd} takes each hit at the mean cost of its task's other successes. */
    public record Cache(long hits, BigDecimal costUsd, BigDecimal savedUsd) {}

    /** One for each task, and then one for all if there are several. */
    public static List<Report> of(Map<String, Counts> byTask) {
        List<Report> reports = new ArrayList<>();
        var all = new Counts();
        byTask.forEach((task, counts) -> {
            reports.add(of(task, counts, saved(counts)));
            all.add(counts);
        });
        if (reports.size() > 1) {
            reports.add(of(
                    null, all, byTask.values().stream().mapToLong(Report::saved).sum()));
        }
        return reports;
    }

    @JsonProperty
    public boolean firstAttemptIsPoor() {
        return task != null && firstAttemptRate != null && firstAttemptRate < GOOD_FIRST_ATTEMPT_RATE;
    }

    private static Report of(@Nullable String task, Counts counts, long saved) {
        long tried = counts.sum(Measure.TRIED);
        long first = counts.sum(Measure.PASSED_AT, "1");
        long successes = counts.sum(Measure.ENDED, Result.Status.SUCCESS.label());
        long cost = counts.sum(Measure.COST);
        Map<String, Long> buckets = counts.by(
                Measure.ATTEMPTS,
                labels -> Outcome.valueOf(labels.get(2).toUpperCase(Locale.ROOT))
                        .bucket()
                        .label());
        buckets.remove(Outcome.Bucket.NONE.label());
        List<String> again = Stream.of(
                        Attempt.Kind.RETRY, Attempt.Kind.CORRECTION, Attempt.Kind.REPAIR, Attempt.Kind.FALLBACK)
                .map(Attempt.Kind::label)
                .toList();
        return new Report(
                task,
                counts.sum(Measure.ACCEPTED),
                ranked(counts, Measure.ENDED),
                ranked(counts, Measure.VERDICTS),
                ranked(counts, Measure.REASONS),
                tried,
                new TreeMap<>(counts.by(Measure.PASSED_AT, labels -> Integer.valueOf(labels.getFirst()))),
                tried == 0 ? null : (double) first / tried,
                counts.sum(Measure.ATTEMPTS),
                ranked(buckets, buckets.size()),
                ranked(counts.by(Measure.ERRORS, labels -> labels.getFirst()), ERRORS_LISTED),
                new Collisions(counts.sum(Measure.AFTER_RATE_LIMIT), counts.sum(Measure.AFTER_RATE_LIMIT, "true")),
                fates(counts),
                timings(counts),
                counts.sum(Measure.TOKENS_IN),
                counts.sum(Measure.TOKENS_OUT),
                Columns.usd(cost),
                counts.sum(Measure.UNPRICED),
                successes == 0 || counts.sum(Measure.UNPRICED) > 0 ? null : Columns.usd(cost / successes),
                new Retries(
                        again.stream()
                                .mapToLong(kind -> counts.sum(Measure.ATTEMPTS, kind))
                                .sum(),
                        Columns.usd(again.stream()
                                .mapToLong(kind -> counts.sum(Measure.ATTEMPT_COST, kind))
                                .sum()),
                        counts.sum(Measure.PASSED_AT) - first),
                new Cache(
                        counts.sum(Measure.CACHE_HITS),
                        Columns.usd(counts.sum(Measure.CACHE_COST)),
                        Columns.usd(saved)));
    }

    private static long saved(Counts counts) {
        long hits = counts.sum(Measure.CACHE_HITS);
        long fresh = counts.sum(Measure.ENDED, Result.Status.SUCCESS.label()) - hits;
        return fresh == 0 ? 0 : Math.round((double) counts.sum(Measure.FRESH_COST) / fresh * hits);
    }

    private static List<Fate> fates(Counts counts) {
        return pairs(counts, Measure.FATES)
                .map(who -> {
                    Map<String, Long> ends =
                            counts.by(Measure.FATES, labels -> labels.get(2), who.getFirst(), who.get(1));
                    return new Fate(
                            who.getFirst(),
                            who.get(1),
                            ends.getOrDefault("all", 0L),
                            ends.getOrDefault("fallback", 0L),
                            ends.getOrDefault("triage", 0L),
                            ends.getOrDefault("dlq", 0L));
                })
                .toList();
    }

    private static List<Timing> timings(Counts counts) {
        return pairs(counts, Measure.LATENCY)
                .map(step -> {
                    Histogram times = Histogram.of(counts, step.getFirst(), step.get(1));
                    return new Timing(
                            step.getFirst(),
                            step.get(1).isEmpty() ? null : step.get(1),
                            times.count(),
                            times.percentile(0.5),
                            times.percentile(0.95));
                })
                .sorted(Comparator.comparing(timing -> timing.name() != null))
                .toList();
    }

    private static Stream<List<String>> pairs(Counts counts, Measure measure) {
        return counts.by(measure, labels -> labels.subList(0, 2)).keySet().stream()
                .sorted(Comparator.comparing(Object::toString));
    }

    private static Map<String, Long> ranked(Counts counts, Measure measure) {
        return ranked(counts.by(measure, labels -> labels.getFirst()), Integer.MAX_VALUE);
    }

    private static Map<String, Long> ranked(Map<String, Long> sums, int limit) {
        Map<String, Long> ranked = new LinkedHashMap<>();
        sums.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(limit)
                .forEach(sum -> ranked.put(sum.getKey(), sum.getValue()));
        return ranked;
    }
}
