package dev.weir.policy.check;

import java.time.Duration;

/**
 * Ends a check that would run too long. Counting steps gives the same answer on every machine; the clock is a backstop
 * for steps that are slow in themselves. An instance serves one check on one thread.
 */
final class WorkLimit {
    private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final int STEPS_PER_CLOCK_READING = 64;

    private final long started = System.nanoTime();
    private final long allowed;
    private long spent;
    private long nextClockReading = STEPS_PER_CLOCK_READING;

    WorkLimit(long steps) {
        this.allowed = steps;
    }

    void spend(long steps) {
        spent += steps;
        if (spent > allowed) {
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
