package dev.weir.topology;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Streams commits and fires timers only between polls, so each poll ends when its thread's {@link CommitPace} says. */
final class PacedClients extends DefaultKafkaClientSupplier {
    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                long wanted = CommitPace.ofThisThread().pollMs(System.currentTimeMillis());
                return super.poll(Duration.ofMillis(Math.min(wanted, timeout.toMillis())));
            }
        };
    }
}
