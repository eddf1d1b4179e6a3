package dev.weir.topology;

import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.RecordWriter;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running topology of one instance. */
public final class Flow implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Flow.class);

    /** The next flow cannot open the state before the last has let go of it. */
    private static final Duration CHANGEOVER = Duration.ofMinutes(5);

    private final Function<Layout, KafkaStreams> build;
    private final IntSupplier requestPartitions;
    private final KafkaSettings kafka;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private volatile KafkaStreams streams;

    private boolean closed;

    /** {@code requestPartitions} asks the broker, since that topic may grow. */
    public Flow(
            Config config,
            Cluster cluster,
            Layout layout,
            RecordWriter writer,
            Observer observer,
            IntSupplier requestPartitions,
            Path stateDir,
            String instanceId) {
        var seeds = new SecureRandom();
        this.kafka = config.kafka();
        this.requestPartitions = requestPartitions;
        this.build = current -> new KafkaStreams(
                Wiring.of(config, cluster, current, writer, observer, () -> new SplittableRandom(seeds.nextLong())),
                new StreamsConfig(FlowSettings.of(
                        config.kafka(),
                        config.kafka().applicationId(),
                        current.partitions(),
                        cluster,
                        stateDir,
                        instanceId)),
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
        streams.close(FlowSettings.closing(kafka));
    }

    private KafkaStreams wire(Layout layout) {
        KafkaStreams wired = build.apply(layout);
        var ending = new CompletableFuture<Throwable>();
        var _ = ending.thenAcceptAsync(fault -> {
            if (!rewire(wired, layout)) {
                failure.complete(fault);
            }
        });

        wired.setUncaughtExceptionHandler(fault -> ThreadFaults.respondTo(fault, ending));
        wired.setGlobalStateRestoreListener(new RestoreLog());
        wired.setStateListener((state, before) -> {
            if (state == KafkaStreams.State.RUNNING) {
                ready.complete(null);
            } else if (state == KafkaStreams.State.REBALANCING) {
                var _ = CompletableFuture.runAsync(() -> rewire(wired, layout));
            }
        });
        return wired;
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
                    streams.close(FlowSettings.closing(kafka).withTimeout(CHANGEOVER));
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
