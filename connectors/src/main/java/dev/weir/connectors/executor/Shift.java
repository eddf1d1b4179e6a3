package dev.weir.connectors.executor;

import dev.weir.client.Cluster;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.protocol.WatchMessage.Claim;
import dev.weir.policy.protocol.WatchMessage.Claimed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;

/** The claims that an executor makes under one id. They stay alive, by heartbeats, after the shift has closed. */
final class Shift implements AutoCloseable {
    /** Well short of the silence after which the watchdog hands a job to another executor. */
    private static final long FRESH_NANOS = Duration.ofMillis(WatchMessage.HEARTBEAT_MS * WatchMessage.PATIENCE / 2)
            .toNanos();

    private final String id = UUID.randomUUID().toString();
    private final Producer<byte[], byte[]> producer;
    private final Reporter reporter;
    private long claims;

    Shift(Cluster cluster, String transactionalId, Reporter reporter) {
        this.reporter = reporter;
        this.producer = cluster.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId,
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 10_000,
                ProducerConfig.MAX_BLOCK_MS_CONFIG, 15_000,
                ProducerConfig.LINGER_MS_CONFIG, 0));
        try {
            producer.initTransactions();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** One partition's share of a claim. */
    record Lease(List<Assignment> assignments, Tab tab) {}

    /** Counts the jobs of a claim that are not yet answered. */
    static final class Tab {
        private final AtomicInteger open;
        private final long claimedAt;
        private final Runnable settle;

        private Tab(int jobs, long claimedAt, Runnable settle) {
            this.open = new AtomicInteger(jobs);
            this.claimedAt = claimedAt;
            this.settle = settle;
        }

        /** False after a freeze, when the job may have been given up for lost and must not start. */
        boolean isFresh() {
            return System.nanoTime() - claimedAt < FRESH_NANOS;
        }

        void answered() {
            if (open.decrementAndGet() == 0) {
                settle.run();
            }
        }
    }

    /** Writes the claims and the offsets in one transaction. Only if it returns may the jobs start. */
    List<Lease> claim(
            List<Assignment> assignments, Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        long began = System.nanoTime();
        long number = claims++;
        Map<Integer, List<Assignment>> byPartition =
                assignments.stream().collect(Collectors.groupingBy(Assignment::partition));
        producer.beginTransaction();
        byPartition.forEach((partition, share) -> {
            List<Claimed> jobs = share.stream()
                    .flatMap(assignment ->
                            assignment.job().watched().map(id -> new Claimed(assignment.run(), id)).stream())
                    .toList();
            // A failed send fails the commit.
            var _ = producer.send(reporter.record(partition, WatchMessage.KEY, new Claim(id, number, jobs)));
        });
        producer.sendOffsetsToTransaction(offsets, group);
        producer.commitTransaction();
        return byPartition.entrySet().stream()
                .map(share -> new Lease(
                        share.getValue(),
                        new Tab(share.getValue().size(), began, reporter.keepAlive(id, share.getKey(), number))))
                .toList();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
