package dev.weir.simulator;

import java.util.ArrayDeque;
import java.util.Deque;

/** What one model has used of one limit. Not thread-safe. */
final class SlidingWindow {
    /** The wait for an amount that is above the limit itself. */
    static final long NEVER = Long.MAX_VALUE;

    private record Use(long expiresAt, long amount) {}

    private final String unit;
    private final Deque<Use> uses = new ArrayDeque<>();
    private Scenario.Limit limit;
    private long used;

    SlidingWindow(String unit, Scenario.Limit limit) {
        this.unit = unit;
        this.limit = limit;
    }

    /** How long until the amount fits, or 0 if it does now. */
    long waitMs(long amount, long now) {
        expire(now);
        long excess = used + amount - limit.amount();
        if (excess <= 0) {
            return 0;
        }
        for (Use use : uses) {
            excess -= use.amount();
            if (excess <= 0) {
                return use.expiresAt() - now;
            }
        }
        return NEVER;
    }

    void add(long amount, long now) {
        uses.addLast(new Use(now + limit.window().toMillis(), amount));
        used += amount;
    }

    void resize(long amount) {
        limit = new Scenario.Limit(amount, limit.window());
    }

    Allowance allowance(long now) {
        expire(now);
        return new Allowance(
                unit,
                limit.amount(),
                Math.max(0, limit.amount() - used),
                uses.isEmpty() ? 0 : uses.getLast().expiresAt() - now);
    }

    private void expire(long now) {
        while (!uses.isEmpty() && uses.getFirst().expiresAt() <= now) {
            used -= uses.removeFirst().amount();
        }
    }
}
