package dev.weir.connectors.executor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.policy.host.Codec;
import dev.weir.policy.protocol.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Claims jobs, then runs them without a thread each.
 *
 * <p>A claim commits the jobs' offsets, so a running call is no longer tied to its partition: a rebalance neither waits
 * for it nor repeats it. The executor retries nothing; that is the flow's decision.
 */
public final class JobExecutor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobExecutor.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration POLL_WHEN_FULL = Duration.ofMillis(10);

    private final Cluster cluster;
    private final String transactionalId;
    private final Jobs jobs;
    private final Consumer<byte[], byte[]> consumer;
    private final Reporter reporter;
    private final Capacity capacity = Capacity.ofThisProcess();
    private final Thread thread = new Thread(this::run, "weir-executor");
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private volatile boolean stopping;

    /**
     * Makes an executor that has not started.
     *
     * @param instanceId the same after a restart, so that a transaction which a kill left open is aborted at once
     * @param alone whether no other instance shares the broker
     */
    public JobExecutor(Cluster cluster, String applicationId, String instanceId, boolean alone, Jobs jobs) {
        this.cluster = cluster;
        this.transactionalId = group(applicationId) + "-" + instanceId;
        this.jobs = jobs;
        Map<String, Object> required = new HashMap<>(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                group(applicationId),
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest"));
        if (alone) {
            required.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "embedded");
        }
        this.consumer = cluster.consumer(
                Map.of(
                        ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000,
                        ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000,
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1_000,
                        ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20,
                        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, CooperativeStickyAssignor.class.getName()),
                required);
        this.reporter = new Reporter(cluster);
    }

    public static String group(String applicationId) {
        return applicationId + "-executor";
    }

    /** The future completes when the executor has joined its group. */
    public CompletableFuture<Void> start() {
        thread.start();
        return ready;
    }

    /** Completes if the executor stops for good. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    public int running() {
        return capacity.jobs();
    }

    /** Claims no more, and waits until every job that it has claimed is answered. */
    public void drain() {
        stopping = true;
        Uninterruptibles.joinUninterruptibly(thread);
        capacity.awaitIdle(reporter::isCutOff);
    }

    @Override
    public void close() {
        drain();
        reporter.close();
    }

    private void run() {
        try (consumer) {
            consumer.subscribe(List.of(cluster.name(Topic.ATTEMPTS)));
            while (!stopping) {
                workOneShift();
            }
        } catch (RuntimeException | Error e) {
            LOG.error("The executor failed", e);
            failure.complete(e);
        }
    }

    /** After a claim fails, nobody knows whether it committed. Its jobs are not run, and a new shift takes over. */
    private void workOneShift() {
        try (var shift = new Shift(cluster, transactionalId, reporter)) {
            rewind();
            while (!stopping) {
                ConsumerRecords<byte[], byte[]> records = poll();
                if (!records.isEmpty()) {
                    claimAndStart(shift, records);
                }
            }
        } catch (AuthenticationException | AuthorizationException e) {
            throw e;
        } catch (KafkaException e) {
            LOG.warn("A claim failed, so the executor takes a new id", e);
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    private ConsumerRecords<byte[], byte[]> poll() {
        boolean full = capacity.isFull();
        if (full) {
            consumer.pause(consumer.assignment());
        } else {
            consumer.resume(consumer.paused());
        }
        ConsumerRecords<byte[], byte[]> records = consumer.poll(full ? POLL_WHEN_FULL : POLL);
        if (!ready.isDone() && consumer.groupMetadata().generationId() > 0) {
            ready.complete(null);
        }
        return records;
    }

    private void rewind() {
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(consumer.assignment());
        for (TopicPartition partition : consumer.assignment()) {
            OffsetAndMetadata offset = committed.get(partition);
            if (offset == null) {
                consumer.seekToBeginning(List.of(partition));
            } else {
                consumer.seek(partition, offset);
            }
        }
    }

    private void claimAndStart(Shift shift, ConsumerRecords<byte[], byte[]> records) {
        List<Assignment> assignments = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.key() != null && Codec.isMarked(record.value())) {
                assignments.add(new Assignment(
                        record.partition(),
                        new String(record.key(), UTF_8),
                        Codec.decode(record.value(), Job.class),
                        record.value().length));
            }
        }
        for (Shift.Lease lease : shift.claim(assignments, records.nextOffsets(), consumer.groupMetadata())) {
            lease.assignments().forEach(assignment -> start(assignment, lease));
        }
    }

    private void start(Assignment assignment, Shift.Lease lease) {
        // The callback outlives the call, so it must not hold on to the payload.
        int partition = assignment.partition();
        String run = assignment.run();
        int bytes = assignment.bytes();
        Shift.Tab tab = lease.tab();
        capacity.take(bytes);
        jobs.run(
                run,
                assignment.job(),
                tab::isFresh,
                answer -> reporter.deliver(partition, run, answer, () -> {
                    tab.answered();
                    capacity.release(bytes);
                }));
    }
}
