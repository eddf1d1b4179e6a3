package dev.weir.ledger;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Times in buckets that grow by an eighth, so that they add up across periods. A percentile is within 6% or a millisecond. */
public record Histogram(Map<Integer, Long> buckets) {
    private static final double GROWTH = 1.12;

    static String bucket(long millis) {
        return Integer.toString((int) Math.round(Math.log1p((double) Math.max(0, millis)) / Math.log(GROWTH)));
    }

    /** Of the step and the model or tool, as far as they are given. */
    public static Histogram of(Counts counts, String... labels) {
        return new Histogram(new TreeMap<>(counts.by(Measure.LATENCY, all -> Integer.valueOf(all.get(2)), labels)));
    }

    public long count() {
        return buckets.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Null if it is empty. */
    public @Nullable Long percentile(double share) {
        long left = (long) Math.ceil(share * count());
        for (Map.Entry<Integer, Long> bucket : buckets.entrySet()) {
            left -= bucket.getValue();
            if (left <= 0) {
                return Math.round(Math.pow(GROWTH, bucket.getKey()) - 1);
            }
        }
        return null;
    }
}
