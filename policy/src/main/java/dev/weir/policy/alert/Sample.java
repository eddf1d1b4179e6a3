package dev.weir.policy.alert;

import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.policy.machine.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What became of some of a task's requests. It is also what a census sends to the task's trend.
 *
 * @param latencies how many fell in each bucket; the buckets' bounds double in four steps
 */
public record Sample(long requests, long fallbacks, long dead, long triaged, long tokens, List<Long> latencies)
        implements Message {
    static final Sample NONE = new Sample(0, 0, 0, 0, 0, List.of());

    private static final double FIRST_BOUND_MS = 100;
    private static final double LOG_STEP = Math.log(2) / 4;

    static Sample of(Result result, long latencyMs) {
        int bucket = (int) Math.ceil(Math.log(Math.max(1, latencyMs / FIRST_BOUND_MS)) / LOG_STEP);
        List<Long> latencies = new ArrayList<>(Collections.nCopies(bucket, 0L));
        latencies.add(1L);
        boolean dead = result.status() == Result.Status.FAILED && result.failureReason() != FailureReason.CANCELLED;
        return new Sample(
                1,
                result.fallbackUsed() ? 1 : 0,
                dead ? 1 : 0,
                result.status() == Result.Status.TRIAGE ? 1 : 0,
                result.tokensIn() + result.tokensOut(),
                latencies);
    }

    Sample plus(Sample other) {
        int buckets = Math.max(latencies.size(), other.latencies.size());
        List<Long> sum = new ArrayList<>(buckets);
        for (int bucket = 0; bucket < buckets; bucket++) {
            sum.add(count(bucket) + other.count(bucket));
        }
        return new Sample(
                requests + other.requests,
                fallbacks + other.fallbacks,
                dead + other.dead,
                triaged + other.triaged,
                tokens + other.tokens,
                sum);
    }

    double perRequest(long total) {
        return (double) total / Math.max(1, requests);
    }

    /** The upper bound of its bucket, so up to 19% high. */
    long p95Ms() {
        int bucket = 0;
        for (long seen = count(0); 20 * seen < 19 * requests; seen += count(bucket)) {
            bucket++;
        }
        return boundMs(bucket);
    }

    long atLeastAsSlowAs(double ms) {
        return IntStream.range(0, latencies.size())
                .filter(bucket -> boundMs(bucket) >= ms)
                .mapToLong(this::count)
                .sum();
    }

    private long count(int bucket) {
        return bucket < latencies.size() ? latencies.get(bucket) : 0;
    }

    private static long boundMs(int bucket) {
        return Math.round(FIRST_BOUND_MS * Math.exp(bucket * LOG_STEP));
    }
}
