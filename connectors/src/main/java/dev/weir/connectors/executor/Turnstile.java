package dev.weir.connectors.executor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/**
 * Lets a few of one model's calls at a time into the threads that all models share. A burst then waits here, and not
 * ahead of another model's call. Thread-safe.
 */
final class Turnstile {
    private static final int WIDTH = 64;

    private final Executor threads;
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int inside;

    Turnstile(Executor threads) {
        this.threads = threads;
    }

    /** {@code start} must lead to one {@link #leave}. */
    synchronized void enter(Runnable start) {
        if (inside < WIDTH) {
            inside++;
            threads.execute(start);
        } else {
            waiting.add(start);
        }
    }

    synchronized void leave() {
        if (waiting.isEmpty()) {
            inside--;
        } else {
            threads.execute(waiting.remove());
        }
    }
}
