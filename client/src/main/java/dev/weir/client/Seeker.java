package dev.weir.client;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads records by their offsets. Reading on through one partition costs no more than a scan. Not thread-safe. */
public final class Seeker implements AutoCloseable {
    /** Up to so many records are read past, since a seek throws away what has been fetched. */
    private static final int NEAR = 1_000;

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Cluster cluster;

    private final Deque<ConsumerRecord<byte[], byte[]>> ahead = new ArrayDeque<>();
    private @Nullable Consumer<byte[], byte[]> consumer;
    private @Nullable TopicPartition assigned;
    private long next;

    public Seeker(Cluster cluster) {
        this.cluster = cluster;
    }

    public Optional<ConsumerRecord<byte[], byte[]>> at(String topic, int number, long offset) {
        var partition = new TopicPartition(topic, number);
        if (consumer == null) {
            consumer = cluster.consumer(
                    Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 5),
                    Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none"));
        }
        Consumer<byte[], byte[]> reader = consumer;
        if (!partition.equals(assigned) || offset < next || offset > next + NEAR) {
            if (!Tail.partitions(reader, topic).contains(partition)) {
                return Optional.empty();
            }
            assigned = partition;
            ahead.clear();
            reader.assign(List.of(partition));
            reader.seek(partition, offset);
        }
        next = offset + 1;
        try {
            for (long began = System.nanoTime(); System.nanoTime() - began < PATIENCE.toNanos(); ) {
                while (!ahead.isEmpty() && ahead.element().offset() < offset) {
                    ahead.remove();
                }
                if (!ahead.isEmpty() || reader.position(partition) > offset) {
                    return Optional.ofNullable(ahead.peek()).filter(record -> record.offset() == offset);
                }
                reader.poll(Duration.ofMillis(100)).forEach(ahead::add);
                if (ahead.isEmpty() && reader.currentLag(partition).orElse(1) == 0) {
                    return Optional.empty();
                }
            }
        } catch (OffsetOutOfRangeException gone) {
            assigned = null;
            return Optional.empty();
        }
        throw new KafkaException("Kafka did not give offset " + offset + " of " + partition + " in time.");
    }

    @Override
    public void close() {
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
