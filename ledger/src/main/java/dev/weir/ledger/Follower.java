package dev.weir.ledger;

import static java.util.Objects.requireNonNull;

import dev.weir.client.Cluster;
import dev.weir.client.Partitions;
import dev.weir.client.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the projection up with the topics, on a thread of its own. After any fault it starts again from what is stored. */
final class Follower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(2);
    private static final long WRITE_EVERY_MS = 2_000;
    private static final long REVIEW_EVERY_MS = Duration.ofMinutes(5).toMillis();
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final int BATCH_BYTES = 4 << 20;

    private final Cluster cluster;
    private final Admin admin;
    private final Projection projection;
    private final Thread thread = new Thread(this::run, "weir-ledger");
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final Duration retention;
    private final String name = UUID.randomUUID().toString();
    private volatile Map<TopicPartition, Long> stored = Map.of();
    private volatile boolean volunteers;
    private boolean leads;
    private long leaseAgainAt;

    private record Waiter(Map<TopicPartition, Long> ends, CompletableFuture<Void> done) {}

    Follower(Cluster cluster, Admin admin, Projection projection, Duration retention) {
        this.retention = retention;
        this.cluster = cluster;
        this.admin = admin;
        this.projection = projection;
        thread.setDaemon(true);
        thread.start();
    }

    /** Completes when the database has all that those topics hold now. It fails if they or the database cannot be read. */
    CompletableFuture<Void> catchUp(Collection<Topic> wanted) {
        var done = new CompletableFuture<Void>();
        var _ = describe(wanted)
                .thenCompose(topics -> Partitions.offsets(admin, Partitions.of(topics.values()), OffsetSpec.latest()))
                .whenComplete((ends, fault) -> {
                    if (fault != null) {
                        done.completeExceptionally(fault);
                    } else {
                        waiters.add(new Waiter(ends, done));
                        release();
                        LockSupport.unpark(thread);
                    }
                });
        return done;
    }

    void volunteer() {
        volunteers = true;
        LockSupport.unpark(thread);
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        thread.join(5_000);
    }

    private void run() {
        try {
            while (true) {
                try {
                    follow();

                } catch (InterruptException closed) {
                    return;
                } catch (RuntimeException | ExecutionException e) {
                    LOG.warn("The ledger is behind until this passes", e);
                    waiters.forEach(waiter -> waiter.done().completeExceptionally(e));
                    waiters.clear();
                    Thread.sleep(PAUSE_AFTER_FAULT.toMillis());
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() throws ExecutionException, InterruptedException {
        Consumer<byte[], byte[]> consumer = cluster.consumer(
                Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5_000),
                Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"));
        try {
            follow(consumer);
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Ends now and then, so that new partitions, trimmed topics and old rows are seen to. */
    private void follow(Consumer<byte[], byte[]> consumer) throws ExecutionException, InterruptedException {
        // To reconcile is to claim that the topics are being read.
        while (!isWanted()) {
            rest();
        }
        Map<String, TopicDescription> topics = describe(Projection.TOPICS).get();
        for (TopicDescription topic : topics.values()) {
            projection.reconcile(
                    topic.name(),
                    topic.topicId().toString(),
                    Partitions.offsets(admin, Partitions.of(List.of(topic)), OffsetSpec.earliest())
                            .get(),
                    Instant.now());
        }
        List<TopicPartition> partitions = Partitions.of(topics.values());
        consumer.assign(partitions);
        Map<TopicPartition, Long> resumed = projection.positions();
        partitions.stream()
                .filter(resumed::containsKey)
                .forEach(partition -> consumer.seek(partition, requireNonNull(resumed.get(partition))));
        stored = resumed;
        boolean pruning = true;
        boolean inStep = false;
        for (long end = System.currentTimeMillis() + REVIEW_EVERY_MS; System.currentTimeMillis() < end; ) {
            if (!isWanted()) {
                inStep = false;
                rest();
                continue;
            }
            if (!inStep) {
                Map<TopicPartition, Long> before = stored;
                stored = projection.positions();
                if (!Partitions.covers(stored, before)) {
                    return;
                }
                inStep = true;
            }
            skipWhatIsStored(consumer);

            List<ConsumerRecord<byte[], byte[]>> batch = read(consumer);
            Map<TopicPartition, Long> reached =
                    partitions.stream().collect(Collectors.toMap(partition -> partition, consumer::position));
            if (!Partitions.covers(stored, reached)) {
                stored = projection.apply(stored, batch, reached);
            }
            release();
            if (pruning && (leads || !volunteers) && waiters.isEmpty()) {
                pruning = projection.prune(Instant.now(), retention);
            }
        }
    }

    private boolean isWanted() {
        release();
        return leads() || !waiters.isEmpty();
    }

    private static void rest() throws InterruptedException {
        LockSupport.parkNanos(PAUSE_AFTER_FAULT.toNanos());
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    private boolean leads() {
        if (volunteers && System.currentTimeMillis() >= leaseAgainAt) {
            leads = projection.lease(name, Instant.now(), LEASE);
            leaseAgainAt = System.currentTimeMillis() + LEASE.toMillis() / 3;
        }
        return leads;
    }

    /** Another process may have written more. */
    private void skipWhatIsStored(Consumer<byte[], byte[]> consumer) {
        stored.forEach((partition, offset) -> {
            if (consumer.assignment().contains(partition) && offset > consumer.position(partition)) {
                consumer.seek(partition, offset);
            }
        });
    }

    /** Large batches are cheap, so one is cut short only for a reader who waits. */
    private List<ConsumerRecord<byte[], byte[]>> read(Consumer<byte[], byte[]> consumer) {
        List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>();
        long bytes = 0;
        long end = System.currentTimeMillis() + WRITE_EVERY_MS;
        while (bytes < BATCH_BYTES
                && System.currentTimeMillis() < end
                && !isAwaited(consumer)
                && (leads || !waiters.isEmpty())) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                batch.add(record);
                bytes += Math.max(0, record.serializedValueSize()) + 100;
            }
        }
        return batch;
    }

    private boolean isAwaited(Consumer<byte[], byte[]> consumer) {
        release();
        return waiters.stream()
                .anyMatch(waiter -> Partitions.covers(
                        consumer.assignment().stream()
                                .collect(Collectors.toMap(partition -> partition, consumer::position)),
                        waiter.ends()));
    }

    private void release() {
        waiters.removeIf(waiter -> waiter.done().isDone()
                || (Partitions.covers(stored, waiter.ends()) && waiter.done().complete(null)));
    }

    private CompletableFuture<Map<String, TopicDescription>> describe(Collection<Topic> topics) {
        return admin.describeTopics(topics.stream().map(cluster::name).toList())
                .allTopicNames()
                .toCompletionStage()
                .toCompletableFuture();
    }
}
