package dev.weir.topology;

import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/** Where an outgoing record goes: to {@code partition} if it is set, else to its key's. */
record Target(byte[] key, @Nullable Integer partition) {
    @SuppressWarnings("removal") // Streams 4.4 deprecates the one method that a partitioner must implement.
    static final StreamPartitioner<Target, byte[]> PARTITIONER = (topic, target, value, count) ->
            Optional.ofNullable(target.partition()).map(Set::of);
}
