package dev.weir.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.Event;
import dev.weir.model.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;

/** Finds results that were published earlier, by their time. One pass serves all that lie near each other. */
final class Recall implements AutoCloseable {
    /** How far the clocks of a partition's writers may be apart. */
    private static final long SKEW_MS = Duration.ofMinutes(10).toMillis();

    private final Cluster cluster;
    private final Records records;
    private final BlockingQueue<Wanted> asked = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::work, "weir-recall");

    private record Wanted(
            TopicPartition partition, String key, String executionId, long at, CompletableFuture<Result> result) {}

    Recall(Cluster cluster, Records records) {
        this.cluster = cluster;
        this.records = records;
        thread.setDaemon(true);
        thread.start();
    }

    void find(TopicPartition partition, String key, Event repeat, CompletableFuture<Result> result) {
        asked.add(new Wanted(
                partition,
                key,
                requireNonNull(repeat.executionId()),
                requireNonNull(repeat.resultAt()).toEpochMilli(),
                result));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void work() {
        // A fetch that waits at the end of a partition would hold up the next look-up.
        try (Consumer<byte[], byte[]> consumer = cluster.consumer(
                Map.of(
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        5,
                        ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                        256 << 10),
                Map.of())) {
            while (true) {
                List<Wanted> all = new ArrayList<>(List.of(asked.take()));
                asked.drainTo(all);
                all.sort(Comparator.comparingLong(Wanted::at));
                Map<String, List<Wanted>> byKey = all.stream().collect(Collectors.groupingBy(Wanted::key));
                all.forEach(wanted -> scan(consumer, wanted, byKey));
            }
        } catch (InterruptedException | InterruptException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void scan(Consumer<byte[], byte[]> consumer, Wanted first, Map<String, List<Wanted>> byKey) {
        if (first.result().isDone()) {
            return;
        }
        TopicPartition partition = first.partition();
        try {
            consumer.assign(List.of(partition));
            OffsetAndTimestamp start =
                    consumer.offsetsForTimes(Map.of(partition, first.at())).get(partition);
            long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
            consumer.seek(partition, start == null ? end : start.offset());
            long reached = 0;
            while (!first.result().isDone() && consumer.position(partition) < end && reached < first.at() + SKEW_MS) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    reached = record.timestamp();
                    offer(record, byKey);
                }
            }
            first.result()
                    .completeExceptionally(new NoSuchElementException(
                            "The request is a repeat, and its result is past the retention of " + partition.topic()
                                    + "."));
        } catch (InterruptException e) {
            throw e;
        } catch (RuntimeException e) {
            first.result().completeExceptionally(e);
        }
    }

    private void offer(ConsumerRecord<byte[], byte[]> record, Map<String, List<Wanted>> byKey) {
        List<Wanted> candidates = record.key() == null ? null : byKey.get(new String(record.key(), UTF_8));
        if (candidates != null
                && EventTypes.of(record)
                        .filter(type -> type == Event.Type.FINISHED || type == Event.Type.CASE_OPENED)
                        .isPresent()) {
            Event event = records.read(record.value(), Event.class);
            candidates.stream()
                    .filter(wanted -> wanted.executionId().equals(event.executionId())
                            && event.at().toEpochMilli() >= wanted.at())
                    .forEach(wanted -> wanted.result().complete(event.result()));
        }
    }
}
