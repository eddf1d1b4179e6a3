package dev.weir.app.runtime;

import static org.awaitility.Awaitility.await;

import dev.weir.client.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerIT {
    @Test
    void aTransactionThatWasOpenAtTheLastStopBlocksNoReader(@TempDir Path folder) throws Exception {
        var partition = new TopicPartition("t", 0);
        try (var broker = EmbeddedBroker.start(folder, 0)) {
            Producer<byte[], byte[]> producer =
                    cluster(broker).producer(Map.of("transactional.id", "x", "transaction.timeout.ms", 3_000));
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(partition.topic(), new byte[1])).get();
            producer.close(Duration.ZERO);
        }

        try (var broker = EmbeddedBroker.start(folder, 0);
                var reader = cluster(broker).consumer(Map.of(), Map.of())) {
            await().pollInSameThread()
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> reader.endOffsets(List.of(partition)).get(partition) > 0);
        }
    }

    private static Cluster cluster(EmbeddedBroker broker) {
        return new Cluster(broker.bootstrapServers(), "", Map.of(), 1 << 20);
    }
}
