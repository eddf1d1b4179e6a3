package dev.weir.policy.protocol;

import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.machine.Stored;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A record that is not yet read.
 *
 * @param origin with all of the record's headers
 * @param schemas those of its frames that are known so far, by id
 * @param lineage set if it comes from a dead letter
 */
public record Arrival(
        Origin origin,
        byte @Nullable [] value,
        Map<String, WriterSchema> schemas,
        @Nullable Lineage lineage) implements Stored {
    public Arrival(Origin origin, byte @Nullable [] value, @Nullable Lineage lineage) {
        this(origin, value, Map.of(), lineage);
    }

    public Arrival knowing(String id, WriterSchema schema) {
        Map<String, WriterSchema> more = new TreeMap<>(schemas);
        more.put(id, schema);
        return new Arrival(origin, value, more, lineage);
    }
}
