package dev.weir.connectors.executor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.connectors.Daemons;
import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.protocol.WatchMessage.Heartbeat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes outcomes and heartbeats to {@code classified}. An outcome is sent again until the broker has it. */
final class Reporter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
    private static final long CUT_OFF_NANOS = Duration.ofSeconds(30).toNanos();

    private final String topic;
    private final Producer<byte[], byte[]> producer;
    private final ScheduledExecutorService timer = Daemons.timer("weir-heartbeat");

    /** Guarded by {@code this}. A partition with nothing open gets no heartbeats, so an idle executor is silent. */
    private final Map<Line, Claims> lines = new HashMap<>();

    private volatile long lastHeard = System.nanoTime();

    private record Line(String executor, int partition) {}

    private static final class Claims {
        private final List<Long> settled = new ArrayList<>();
        private int open;
    }

    Reporter(Cluster cluster) {
        this.topic = cluster.name(Topic.CLASSIFIED);
        this.producer = cluster.producer(
                Map.of(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true, ProducerConfig.ACKS_CONFIG, "all"));
        var _ = timer.scheduleAtFixedRate(
                this::beat, WatchMessage.HEARTBEAT_MS, WatchMessage.HEARTBEAT_MS, TimeUnit.MILLISECONDS);
    }

    ProducerRecord<byte[], byte[]> record(int partition, String key, Message message) {
        return new ProducerRecord<>(topic, partition, key.getBytes(UTF_8), Codec.encode(message));
    }

    /** Sends heartbeats for a claim, until the returned action is run. */
    synchronized Runnable keepAlive(String executor, int partition, long claim) {
        Claims claims = lines.computeIfAbsent(new Line(executor, partition), line -> new Claims());
        claims.open++;
        lastHeard = System.nanoTime();
        return () -> settle(claims, claim);
    }

    void deliver(int partition, String key, Message message, Runnable stored) {
        send(record(partition, key, message), stored);
    }

    /** Whether the broker has been silent for so long that waiting to deliver is pointless. */
    boolean isCutOff() {
        return System.nanoTime() - lastHeard > CUT_OFF_NANOS;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        if (!isCutOff()) {
            beat();
        }
        producer.close(Duration.ofSeconds(5));
    }

    private synchronized void settle(Claims claims, long claim) {
        claims.open--;
        claims.settled.add(claim);
    }

    private void beat() {
        // One with nothing settled is not sent again: the next says the same, and a stale one would mask a death.
        heartbeats().forEach((line, heartbeat) -> {
            var record = record(line.partition(), WatchMessage.KEY, heartbeat);
            if (heartbeat.settled().isEmpty()) {
                sendOnce(record, () -> {}, () -> {});
            } else {
                send(record, () -> {});
            }
        });
    }

    private synchronized Map<Line, Heartbeat> heartbeats() {
        Map<Line, Heartbeat> heartbeats = new HashMap<>();
        lines.forEach((line, claims) -> {
            heartbeats.put(line, new Heartbeat(line.executor(), List.copyOf(claims.settled)));
            claims.settled.clear();
        });
        lines.values().removeIf(claims -> claims.open == 0);
        return heartbeats;
    }

    private void send(ProducerRecord<byte[], byte[]> record, Runnable stored) {
        sendOnce(record, stored, () -> {
            if (!timer.isShutdown()) {
                var _ = timer.schedule(() -> send(record, stored), 1, TimeUnit.SECONDS);
            }
        });
    }

    private void sendOnce(ProducerRecord<byte[], byte[]> record, Runnable stored, Runnable failed) {
        try {
            var _ = producer.send(record, (metadata, fault) -> {
                if (fault == null) {
                    lastHeard = System.nanoTime();
                    stored.run();
                } else {
                    LOG.warn("The broker did not take a record for {}: {}", topic, fault.toString());
                    failed.run();
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            LOG.warn("A record for {} could not be sent", topic, e);
            failed.run();
        }
    }
}
