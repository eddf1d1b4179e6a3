package dev.weir.topology;

import dev.weir.client.Layout;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.SchemaMessage;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/** Where an outgoing record goes: to {@code partition} if it is set, else to its key's. */
@SuppressWarnings("removal") // Streams 4.4 deprecates the one method that a partitioner must implement.
record Target(byte[] key, @Nullable Integer partition) {

    static final StreamPartitioner<Target, byte[]> PARTITIONER = (topic, target, value, count) ->
            Optional.ofNullable(target.partition()).map(Set::of);

    static StreamPartitioner<String, Message> byKey(Layout layout) {
        return (topic, key, message, count) -> Optional.of(Set.of(partitionOf(key, message, layout)));
    }

    /** A framed record is read beside its own partition, which spreads the work and keeps its order. */
    static int partitionOf(String key, Message message, Layout layout) {
        return message instanceof SchemaMessage.Read read
                ? read.arrival().origin().partition() % layout.partitions()
                : layout.partitionOf(key);
    }
}
