package dev.weir.app.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.Topic;
import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Message;
import org.apache.kafka.clients.producer.ProducerRecord;

/** How a command reaches the machine that owns its subject. */
public final class Commands {
    private Commands() {}

    public static ProducerRecord<byte[], byte[]> record(Cluster cluster, Layout layout, String key, Message command) {
        return new ProducerRecord<>(
                cluster.name(Topic.COMMANDS), layout.partitionOf(key), key.getBytes(UTF_8), Codec.encode(command));
    }
}
