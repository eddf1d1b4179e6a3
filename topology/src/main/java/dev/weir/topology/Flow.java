package dev.weir.topology;

import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.policy.config.Config;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running topology of one instance. */
public final class Flow implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Flow.class);

    private final Function<Layout, KafkaStreams> build;
    private final IntSupplier requestPartitions;
    private final boolean alone;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private volatile KafkaStreams streams;
    private boolean closed;

    /** {@code requestPartitions} asks the broker, since that topic may grow. */
    public Flow(
            Config config,
            Cluster cluster,
            Layout layout,
            IntSupplier requestPartitions,
            Path stateDir,
            String instanceId) {
        var seeds = new SecureRandom();
        this.alone = config.kafka().bootstrapServers() == null;
        this.requestPartitions = requestPartitions;
        this.build = current -> new KafkaStreams(
                Wiring.of(config, cluster, current, () -> new SplittableRandom(seeds.nextLong())),
                new StreamsConfig(FlowSettings.of(config.kafka(), cluster, current, stateDir, instanceId)),
                new PacedClients());
        this.streams = wire(layout);
    }

    /** The future completes when the state is restored and records flow. */
    public CompletableFuture<Void> start() {
        streams.start();
        return ready;
    }

    /** Completes if the topology stops for good. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    public boolean isRunning() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop();
    }

    /** An instance that is alone on its embedded broker keeps its place in the group, to be back at once. */
    private void stop() {
        streams.close(CloseOptions.timeout(Duration.ofSeconds(30))
                .withGroupMembershipOperation(
                        alone ? GroupMembershipOperation.REMAIN_IN_GROUP : GroupMembershipOperation.LEAVE_GROUP));
    }

    private KafkaStreams wire(Layout layout) {
        KafkaStreams wired = build.apply(layout);
        var ending = new CompletableFuture<Throwable>();
        var unused = ending.thenAcceptAsync(fault -> {
            if (!rewire(wired, layout)) {
                failure.complete(fault);
            }
        });

        wired.setUncaughtExceptionHandler(fault -> respondTo(fault, ending));
        wired.setGlobalStateRestoreListener(new RestoreLog());
        wired.setStateListener((state, before) -> {
            if (state == KafkaStreams.State.RUNNING) {
                ready.complete(null);
            } else if (state == KafkaStreams.State.REBALANCING) {
                var unusedCheck = CompletableFuture.runAsync(() -> rewire(wired, layout));
            }
        });
        return wired;
    }

    private static StreamThreadExceptionResponse respondTo(Throwable fault, CompletableFuture<Throwable> ending) {
        LOG.error("A stream thread failed", fault);
        if (ThreadFaults.passes(fault)) {
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        ending.complete(fault);
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    /**
     * Once {@code requests} outgrows the flow's partitions, intake needs tasks of its own. Every instance sees that as a
     * rebalance, and the group's leader as a failure. Tells whether {@code wired} has been replaced.
     */
    private boolean rewire(KafkaStreams wired, Layout before) {
        Layout now = latest(before);
        synchronized (this) {
            if (!closed && streams.equals(wired) && now.hasRoomForIntake() != before.hasRoomForIntake()) {
                LOG.info(
                        "The requests topic has grown to {} partitions, so the flow starts again",
                        now.requestPartitions());
                try {
                    stop();
                    streams = wire(now);
                    streams.start();
                } catch (RuntimeException e) {
                    failure.complete(e);
                }
            }
        }
        return !streams.equals(wired);
    }

    private Layout latest(Layout before) {
        try {
            return before.hasRoomForIntake()
                    ? new Layout(before.partitions(), requestPartitions.getAsInt(), before.maxBytes())
                    : before;
        } catch (RuntimeException e) {
            LOG.warn("The requests topic could not be looked at", e);
            return before;
        }
    }
}
