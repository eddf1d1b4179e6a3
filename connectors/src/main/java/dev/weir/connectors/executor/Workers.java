package dev.weir.connectors.executor;

import dev.weir.connectors.Daemons;
import dev.weir.policy.check.Haste;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The threads that prepare calls and check answers. A check that runs long moves to its task's own threads. */
final class Workers implements Executor, AutoCloseable {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final ExecutorService quick = Daemons.pool("weir-job", CORES);
    private final Map<String, ExecutorService> slow = new ConcurrentHashMap<>();

    @Override
    public void execute(Runnable work) {
        quick.execute(work);
    }

    /** {@code check} may run twice. {@code task} must be a configured name, which bounds the threads. */
    <T> void check(String task, Supplier<T> check, Consumer<T> then) {
        quick.execute(() -> Haste.attempt(check)
                .ifPresentOrElse(
                        then,
                        () -> slow.computeIfAbsent(
                                        task, name -> Daemons.pool("weir-slow-check", Math.max(1, CORES / 2)))
                                .execute(() -> then.accept(check.get()))));
    }

    @Override
    public void close() {
        quick.shutdown();
        slow.values().forEach(ExecutorService::shutdown);
    }
}
