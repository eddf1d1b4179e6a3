package dev.weir.app.http;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Reading;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Duty;
import dev.weir.app.runtime.Instance;
import dev.weir.app.signals.Metrics;
import dev.weir.client.Cluster;
import dev.weir.policy.config.Callee;
import dev.weir.policy.config.Config;
import dev.weir.topology.Observer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance that serves: the pipeline, its sources, the ledger and the HTTP API. */
public final class Service implements AutoCloseable {
    /** An HTTP call that reads the ledger waits this long for it to catch up. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(3);

    private static final Duration LAST_ANSWERS = Duration.ofSeconds(2);

    private final Closer closer = new Closer();
    private final Duty.Role role;
    private final boolean followsLedger;
    private final Duration lastAnswers;
    private final Instance instance;
    private final Operations operations;
    private final @Nullable Metrics metrics;
    private final Server server;
    private final CompletableFuture<?> stop;
    private final CompletableFuture<CannotRun> failure;

    /** Listens at once, and takes no work before {@link #start}. */
    public Service(
            Config config,
            DataDir data,
            int embeddedPort,
            Duty.Role role,
            Consumer<String> notices,
            CompletableFuture<?> stop) {
        Access.requireSafe(config.http());
        this.role = role;
        this.followsLedger = role.hasFlow() && config.ledger().follows();
        // The calls that a flow's callers wait for run elsewhere, so no drain here has waited for them.
        this.lastAnswers = role.hasExecutor() ? LAST_ANSWERS : LAST_ANSWERS.plus(longestCall(config));
        this.stop = stop;
        this.metrics = config.monitoring().metrics() ? new Metrics(config) : null;
        List<Observer> observers = metrics == null ? List.of() : List.of(metrics.observer());
        this.instance =
                closer.add(new Instance(config, data, embeddedPort, Duty.serving(role, observers), notices, stop));
        this.failure = instance.failure();
        this.operations = closer.add(new Operations(
                config,
                instance.connection(),
                Reading.within(STALE_AFTER, config.ledger(), instance.connection(), data.resolve(""))));
        this.server = closer.unlessItFails(() -> new Server(config, instance, operations, metrics));
    }

    /** Returns false if it was stopped, or failed, before it was ready. */
    public boolean start() {
        CompletableFuture<Void> ready =
                role.hasFlow() ? CompletableFuture.allOf(instance.readSources(), instance.start()) : instance.start();
        if (followsLedger) {
            operations.reading().follow();
        }
        if (metrics != null) {
            closer.add(metrics).watch(instance, operations, followsLedger);
        }
        CompletableFuture.anyOf(ready, stop, failure).join();
        return ready.isDone();
    }

    /** Returns when it has been stopped and its calls have ended. {@code stopping} hears how many were running. */
    public void await(IntConsumer stopping) {
        CompletableFuture.anyOf(stop, failure).join();
        if (failure.isDone()) {
            throw failure.join();
        }
        stopping.accept(instance.runningCalls());
        // Callers who wait for those calls still get their answers.
        instance.drain();
        server.awaitAnswers(lastAnswers);
    }

    public Cluster cluster() {
        return instance.cluster();
    }

    public Operations operations() {
        return operations;
    }

    public String url() {
        return server.url();
    }

    @Override
    public void close() {
        closer.close();
    }

    private static Duration longestCall(Config config) {
        return Stream.<Callee>concat(config.models().values().stream(), config.tools().values().stream())
                .map(Callee::timeout)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
