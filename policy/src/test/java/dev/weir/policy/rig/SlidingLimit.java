package dev.weir.policy.rig;

import dev.weir.model.Outcome;
import dev.weir.policy.conversation.RateLimits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** A provider's limit over a sliding window. Calls that it refuses do not count. */
public final class SlidingLimit {
    private final Deque<long[]> uses = new ArrayDeque<>();
    private final long windowMs;
    private long limit;
    private long used;

    public SlidingLimit(long limit, Duration window) {
        this.limit = limit;
        this.windowMs = window.toMillis();
    }

    public void set(long other) {
        limit = other;
    }

    /** Gives {@code answer} if there is room for {@code amount}, else a 429 that may state the limit and a wait. */
    public Says admit(long now, long amount, boolean headers, Says answer) {
        while (!uses.isEmpty() && uses.peek()[0] + windowMs <= now) {
            used -= uses.poll()[1];
        }
        boolean fits = used + amount <= limit;
        if (fits) {
            uses.add(new long[] {now, amount});
            used += amount;
        }
        long waitMs = fits || !headers ? 0 : (uses.peek()[0] + windowMs - now + 999) / 1_000 * 1_000;
        Says says = fits ? answer : Says.failure(Outcome.RATE_LIMIT, waitMs);
        var bucket = new RateLimits.Bucket(limit, Math.max(0, limit - used), uses.peekLast()[0] + windowMs - now);
        return headers ? says.stating(new RateLimits(bucket, null)) : says;
    }
}
