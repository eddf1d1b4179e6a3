package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.client.Cluster;
import dev.weir.client.Records;
import dev.weir.client.Seeker;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Where the ledger keeps no prompts or answers, it keeps a record's place, and a reader gets the record from its topic. Thread-safe. */
final class Payloads implements AutoCloseable {
    /** The flag of a result whose record has left its topic. */
    private static final String WITHHELD = "payloads_withheld";

    private final Cluster cluster;
    private final Records records;
    private final Map<TopicPartition, Seeker> seekers = new HashMap<>();

    private record Spot(String topic, int partition, long offset, long timestamp) {}

    Payloads(Cluster cluster, Records records) {
        this.cluster = cluster;
        this.records = records;
    }

    static String place(ConsumerRecord<?, ?> record) {
        return Json.text(new Spot(record.topic(), record.partition(), record.offset(), record.timestamp()));
    }

    /** Without all that a user or a model wrote, and the errors, which may quote it. */
    static Result stripped(Result result) {
        ObjectNode tree = Json.MAPPER.valueToTree(result);
        tree.remove(List.of("parsed_output", "raw_output", "tool_calls", "metadata", "message"));
        tree.path("attempts").forEach(attempt -> ((ObjectNode) attempt).putArray("errors"));
        tree.path("actions").forEach(action -> ((ObjectNode) action).remove("arguments"));
        tree.withArrayProperty("flags").removeAll().add(WITHHELD);
        return Json.read(Json.bytes(tree), Result.class);
    }

    JsonText result(String kept, @Nullable String place) {
        return new JsonText(at(place)
                .map(event ->
                        Json.text(requireNonNull(Json.read(event, Event.class).result())))
                .orElse(kept));
    }

    JsonText triageCase(String kept, @Nullable String place) {
        return new JsonText(at(place).map(json -> new String(json, UTF_8)).orElse(kept));
    }

    @Override
    public synchronized void close() {
        seekers.values().forEach(Seeker::close);
    }

    private Optional<byte[]> at(@Nullable String place) {
        return place == null ? Optional.empty() : read(Json.read(place, Spot.class));
    }

    /** The timestamp tells the record from one of a topic that was made anew. */
    private synchronized Optional<byte[]> read(Spot where) {
        return seekers.computeIfAbsent(
                        new TopicPartition(where.topic(), where.partition()), partition -> new Seeker(cluster))
                .at(where.topic(), where.partition(), where.offset())
                .filter(record -> record.timestamp() == where.timestamp() && record.value() != null)
                .map(record -> records.json(record.value()));
    }
}
