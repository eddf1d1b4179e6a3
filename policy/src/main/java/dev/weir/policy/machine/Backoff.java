package dev.weir.policy.machine;

import java.util.random.RandomGenerator;

/** The pause before Weir's own work is tried again. A model's retries follow its task. */
public final class Backoff {
    private static final long FIRST_MS = 500;

    private Backoff() {}

    /** It doubles with each of the {@code earlier} failures, and is spread so that those who failed together part. */
    public static long pause(int earlier, long longestMs, RandomGenerator random) {
        long pause = Math.min(longestMs, FIRST_MS << Math.min(earlier, 24));
        return random.nextLong(pause / 2, pause);
    }
}
