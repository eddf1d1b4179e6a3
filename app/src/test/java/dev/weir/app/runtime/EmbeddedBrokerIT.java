package dev.weir.app.runtime;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.client.Cluster;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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

    @Test
    void itHoldsItsPortFromTheMomentThatItChoosesIt(@TempDir Path folder) throws Exception {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        var starting = CompletableFuture.supplyAsync(() -> EmbeddedBroker.start(folder, port));
        await().pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(60))
                .until(() -> Files.exists(folder.resolve("meta.properties")));

        assertThatThrownBy(() -> EmbeddedBroker.start(folder.resolve("rival"), port))
                .hasMessageContaining("cannot listen on port " + port + " (Address already in use)");
        starting.join().close();
    }

    private static Cluster cluster(EmbeddedBroker broker) {
        return new Cluster(broker.bootstrapServers(), "", Map.of(), 1 << 20);
    }
}
