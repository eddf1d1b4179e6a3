package dev.weir.topology;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Tells a thread's {@link CommitPace} what its polls and commits take. Streams commits and fires timers only between polls,
 * so each poll ends when the pace says.
 */
final class PacedClients extends DefaultKafkaClientSupplier {
    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                CommitPace pace = CommitPace.ofThisThread();
                long wanted = pace.beginPoll(System.currentTimeMillis());
                ConsumerRecords<byte[], byte[]> records =
                        super.poll(Duration.ofMillis(Math.min(wanted, timeout.toMillis())));
                pace.endPoll(System.currentTimeMillis());
                return records;
            }
        };
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
            @Override
            public void commitTransaction() {
                super.commitTransaction();
                CommitPace.ofThisThread().committed(System.currentTimeMillis());
            }
        };
    }
}
