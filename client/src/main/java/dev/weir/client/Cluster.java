package dev.weir.client;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * One pipeline's place in Kafka, and clients that are set up for it.
 *
 * @param properties the user's client settings, such as SASL and TLS
 * @param recordBytes the largest record that a producer must be able to send
 */
public record Cluster(String bootstrapServers, String topicPrefix, Map<String, String> properties, int recordBytes) {
    /** What a request of the default limit needs. */
    private static final int USUAL_RECORD_BYTES = 5 << 20;

    public static Cluster at(String bootstrapServers) {
        return new Cluster(bootstrapServers, "weir.", Map.of(), USUAL_RECORD_BYTES);
    }

    public Cluster withPrefix(String prefix) {
        return new Cluster(bootstrapServers, prefix, properties, recordBytes);
    }

    public Cluster withProperties(Map<String, String> settings) {
        return new Cluster(bootstrapServers, topicPrefix, Map.copyOf(settings), recordBytes);
    }

    public String name(Topic topic) {
        return topicPrefix + topic.label();
    }

    /** Client settings: {@code tuning}, which the user's properties override, then {@code required}. */
    public Map<String, Object> settings(Map<String, ?> tuning, Map<String, ?> required) {
        Map<String, Object> settings = new HashMap<>(tuning);
        settings.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        settings.putAll(properties);
        settings.putAll(required);
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        return settings;
    }

    /** What every producer starts from. The buffer holds at least two of the largest records. */
    public Map<String, Object> producerTuning() {
        return Map.of(
                ProducerConfig.LINGER_MS_CONFIG,
                2,
                ProducerConfig.BATCH_SIZE_CONFIG,
                128 << 10,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                recordBytes,
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                Math.max(32L << 20, 2L * recordBytes),
                // A transaction that starts while the last one still commits is retried after this pause.
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                2);
    }

    public Producer<byte[], byte[]> producer(Map<String, ?> required) {
        return new KafkaProducer<>(
                settings(producerTuning(), required), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer that sees committed records only and commits no offset by itself. */
    public Consumer<byte[], byte[]> consumer(Map<String, ?> tuning, Map<String, ?> required) {
        Map<String, Object> settings = settings(tuning, required);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public Admin admin() {
        return Admin.create(settings(
                Map.of(
                        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, 15_000,
                        CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 10_000,
                        CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 20),
                Map.of()));
    }

    /** Leaves out the properties, which may hold passwords. */
    @Override
    public String toString() {
        return bootstrapServers;
    }
}
