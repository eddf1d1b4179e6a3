package dev.weir.client;

import dev.weir.model.Result;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** One member of a consumer group on the {@code results} topic. Not thread-safe. */
public final class Results implements AutoCloseable {
    private final Consumer<byte[], byte[]> consumer;
    private final Records records;

    Results(Cluster cluster, Records records, String group) {
        this.records = records;
        this.consumer = cluster.consumer(
                Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"),
                Map.of(ConsumerConfig.GROUP_ID_CONFIG, group));
        consumer.subscribe(List.of(cluster.name(Topic.RESULTS)));
    }

    /**
     * Hands over the results that come within the time, then commits them, and tells how many there were. If the handler
     * throws or the process dies first, they come again.
     */
    public int poll(Duration timeout, java.util.function.Consumer<Result> handler) {
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(timeout);
        try {
            polled.forEach(record -> handler.accept(records.read(record.value(), Result.class)));
        } catch (RuntimeException | Error e) {
            polled.partitions()
                    .forEach(partition -> consumer.seek(
                            partition, polled.records(partition).getFirst().offset()));
            throw e;
        }
        if (!polled.isEmpty()) {
            try {
                consumer.commitSync();
            } catch (CommitFailedException | RebalanceInProgressException moved) {
                // The partition's next owner reads them again.
            }
        }
        return polled.count();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
