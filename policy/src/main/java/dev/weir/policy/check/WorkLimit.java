package dev.weir.policy.check;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Ends a check that would run too long. Counting steps gives the same answer on every machine; the clock is a backstop
 * for steps that are slow in themselves. An instance serves one check on one thread.
 */
final class WorkLimit {
    private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final int STEPS_PER_CLOCK_READING = 64;

    private final long started = System.nanoTime();
    private final @Nullable Haste haste = Haste.current();
    private final long allowed;
    private long spent;
    private long nextClockReading = STEPS_PER_CLOCK_READING;

    WorkLimit(long steps) {
        this.allowed = steps;
    }

    /** Charges work that has no limit of its own, so that a {@link Haste} gives up before it begins. */
    static void spendHaste(long steps) {
        new WorkLimit(Long.MAX_VALUE).spend(steps);
    }

    void spend(long steps) {
        spent += steps;
        if ((haste != null && !haste.spend(steps)) || spent > allowed) {
            throw new Exceeded();
        }
        if (spent >= nextClockReading) {
            if (System.nanoTime() - started > PATIENCE_NANOS) {
                throw new Exceeded();
            }
            nextClockReading = spent + STEPS_PER_CLOCK_READING;
        }
    }

    static final class Exceeded extends RuntimeException {
        private Exceeded() {
            super("it takes too much work", null, false, false);
        }
    }
}
