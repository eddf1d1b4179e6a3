package dev.weir.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads every partition of one topic, outside any group. */
public final class Tail implements AutoCloseable {
    private final Consumer<byte[], byte[]> consumer;
    private final String topic;
    private List<TopicPartition> partitions;

    private Tail(Cluster cluster, String topic) {
        this.topic = topic;
        this.consumer = cluster.consumer(
                Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100),
                Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"));
        this.partitions = partitions(consumer, topic);
        if (partitions.isEmpty()) {
            close();
            throw new KafkaException("There is no topic " + topic + ". Start Weir once, or check the topic prefix.");
        }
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
        ConsumerRecords<byte[], byte[]> records = consumer.poll(timeout);
        // The consumer has the partitions in its cache, which it renews every few minutes.
        List<TopicPartition> now = partitions(consumer, topic);
        if (now.size() > partitions.size()) {
            partitions = now;
            consumer.assign(now);
        }
        return records;
    }

    /** Reads at least all that the topic holds now. */
    public void drain(java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        for (BooleanSupplier done = reachesPresentEnd(); !done.getAsBoolean(); ) {
            poll(Duration.ofMillis(50)).forEach(reader);
        }
    }

    /** Tells, each time it is asked, whether all that the topic holds now has been read. */
    public BooleanSupplier reachesPresentEnd() {
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        return () -> ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
