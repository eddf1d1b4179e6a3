package dev.weir.client;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Json;
import dev.weir.model.avro.PublicSchema;
import java.util.EnumMap;
import java.util.Map;

/** Writes the records of Weir's public topics. */
public interface RecordWriter {
    RecordWriter JSON = (topic, record) -> Json.bytes(record);

    byte[] write(Topic topic, Object record);

    /** Asks the registry for the id of each topic's schema, under the topic-name strategy. */
    static RecordWriter avro(Cluster cluster, SchemaRegistry registry, boolean register) throws SchemaRegistry.Failure {
        Map<Topic, PublicSchema> schemas = Map.of(
                Topic.RESULTS, PublicSchema.RESULT,
                Topic.TRIAGE, PublicSchema.TRIAGE_CASE,
                Topic.CASES, PublicSchema.TRIAGE_CASE,
                Topic.DLQ, PublicSchema.DEAD_LETTER,
                Topic.EVENTS, PublicSchema.EVENT,
                Topic.REPLAYS, PublicSchema.EVENT,
                Topic.CIRCUITS, PublicSchema.CIRCUIT_STATUS);
        Map<Topic, Integer> ids = new EnumMap<>(Topic.class);
        for (Map.Entry<Topic, PublicSchema> topic : new EnumMap<>(schemas).entrySet()) {
            ids.put(
                    topic.getKey(),
                    registry.idOf(cluster.name(topic.getKey()), topic.getValue().text(), register));
        }
        return (topic, record) -> requireNonNull(schemas.get(topic)).framed(requireNonNull(ids.get(topic)), record);
    }
}
