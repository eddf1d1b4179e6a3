package dev.weir.policy.config;

import dev.weir.model.Labelled;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where Kafka is and how Weir's topics are laid out.
 *
 * @param bootstrapServers null for the embedded broker
 * @param replicationFactor null for the broker's default
 * @param properties passed to every Kafka client; they may hold passwords
 */
public record KafkaSettings(
        @Nullable String bootstrapServers,
        int embeddedPort,
        String topicPrefix,
        String applicationId,
        int partitions,
        @Nullable Short replicationFactor,
        Format format,
        Map<String, String> properties) {
    /** Of the public topics that Weir writes. */
    public enum Format implements Labelled {
        JSON,
        AVRO
    }

    @Override
    public String toString() {
        return "KafkaSettings[" + bootstrapServers + ", " + topicPrefix + "]";
    }
}
