package dev.weir.connectors;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Threads that do not keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ScheduledExecutorService timer(String name) {
        return Executors.newSingleThreadScheduledExecutor(named(name).factory());
    }

    public static ExecutorService pool(String name, int threads) {
        return Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().name(name + "-", 0).daemon().factory());
    }

    public static void start(String name, Runnable work) {
        named(name).start(work);
    }

    private static Thread.Builder named(String name) {
        return Thread.ofPlatform().name(name).daemon();
    }
}
