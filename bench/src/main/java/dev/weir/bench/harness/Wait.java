package dev.weir.bench.harness;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Waiting in real time. */
public final class Wait {
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final Duration POLL = Duration.ofMillis(100);

    private Wait() {}

    /** Throws if the condition does not come true within four minutes. */
    public static void until(String what, BooleanSupplier condition) {
        if (!inTime(condition)) {
            throw new IllegalStateException("waited " + PATIENCE.toSeconds() + " s for " + what);
        }
    }

    /** Whether the condition came true within four minutes. */
    public static boolean inTime(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            pass(POLL);
        }
        return true;
    }

    /** Waits for the condition, for as long as {@code progress} grows at least every four minutes. */
    public static void whileGrowing(LongSupplier progress, BooleanSupplier condition) {
        boolean moving = true;
        while (moving && !condition.getAsBoolean()) {
            long before = progress.getAsLong();
            moving = inTime(() -> condition.getAsBoolean() || progress.getAsLong() > before);
        }
    }

    /** Returns at once if the time is not positive. */
    public static void pass(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted", e);
        }
    }
}
