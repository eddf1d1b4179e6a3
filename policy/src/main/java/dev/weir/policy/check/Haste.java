package dev.weir.policy.check;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tries work on a thread that others wait for. Its checks get a few milliseconds' worth of steps between them, and if
 * that is too little the work must be done again elsewhere.
 */
public final class Haste {
    private static final long STEPS = 30_000;

    /** Checks make their limits deep inside libraries, so the haste travels with the thread. */
    private static final ThreadLocal<@Nullable Haste> CURRENT = new ThreadLocal<>();

    private long spent;

    private Haste() {}

    /** Empty if the checks ran out of steps. The work must have no effects. */
    public static <T> Optional<T> attempt(Supplier<T> work) {
        var haste = new Haste();
        CURRENT.set(haste);
        try {
            T result = work.get();
            return haste.spent > STEPS ? Optional.empty() : Optional.of(result);
        } finally {
            CURRENT.set(null);
        }
    }

    static @Nullable Haste current() {
        return CURRENT.get();
    }

    /** Whether there were enough steps left. */
    boolean spend(long steps) {
        spent += steps;
        return spent <= STEPS;
    }
}
