package dev.weir.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads every partition of one topic, outside any group. */
public final class Tail implements AutoCloseable {
    private final Consumer<byte[], byte[]> consumer;
    private final List<TopicPartition> partitions;

    private Tail(Cluster cluster, String topic) {
        this.consumer = cluster.consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100), Map.of());
        this.partitions = partitions(consumer, topic);
        consumer.assign(partitions);
    }

    public static Tail fromStart(Cluster cluster, Topic topic) {
        return fromStart(cluster, cluster.name(topic));
    }

    public static Tail fromStart(Cluster cluster, String topic) {
        var tail = new Tail(cluster, topic);
        tail.consumer.seekToBeginning(tail.partitions);
        return tail;
    }

    /** Sees every record that is written after this returns. */
    public static Tail fromNow(Cluster cluster, Topic topic) {
        var tail = new Tail(cluster, cluster.name(topic));
        tail.consumer.endOffsets(tail.partitions).forEach(tail.consumer::seek);
        return tail;
    }

    public static List<TopicPartition> partitions(Consumer<?, ?> consumer, String topic) {
        return consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    public Iterable<ConsumerRecord<byte[], byte[]>> poll(Duration timeout) {
        return consumer.poll(timeout);
    }

    /** Reads at least all that the topic holds now. */
    public void drain(java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            poll(Duration.ofMillis(50)).forEach(reader);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
