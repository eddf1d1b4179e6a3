package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.client.Cluster;
import dev.weir.client.Records;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Writes executions to a ledger as their events, on one partition. JSON is written with single quotes. */
final class Stories implements AutoCloseable {
    static final Instant START = Instant.parse("2027-01-02T10:30:00Z");
    private static final TopicPartition EVENTS = new TopicPartition("weir.events", 0);

    final Database database;
    final List<ConsumerRecord<byte[], byte[]>> events = new ArrayList<>();
    Instant now = START;
    private final Projection projection;
    private int executions;

    Stories(Path folder, boolean keepsPayloads) {
        database = new Database(new Site.Sqlite(folder.resolve("ledger")), "pipeline");
        projection = new Projection(database, Cluster.at("unused:1"), Records.JSON, keepsPayloads);
    }

    static String id(int number) {
        return "%08d".formatted(number);
    }

    /** Each attempt is "kind model outcome", costs a cent and takes 100 ms. {@code fields} are laid over a success. */
    void execution(String task, String fields, String... attempts) {
        String id = id(executions++);
        ObjectNode result = json(
                "{'request_id': 'r%s', 'execution_id': '%<s', 'task_type': '%s', 'status': 'success', 'final': true, 'validation_status': 'passed', 'primary_model': 'a', 'latency_ms': 1000, 'flags': []}"
                        .formatted(id, task));
        result.put("cost_usd", BigDecimal.valueOf(attempts.length, 2)).setAll(json("{" + fields + "}"));
        ArrayNode listed = result.putArray("attempts");
        event(result, json("{'type': 'accepted', 'entry': {'trigger': 'http', 'input_hash': 'hash'}}"));
        for (String attempt : attempts) {
            List<String> words = List.of(attempt.split(" ", 4));
            ObjectNode made = listed.addObject()
                    .put("kind", words.getFirst())
                    .put("model", words.get(1))
                    .put("outcome", words.get(2))
                    .put("latency_ms", 100);
            words.stream().skip(3).forEach(made.putArray("errors")::add);
            event(
                    result,
                    json("{'type': 'attempted', 'model': '%s', 'call': {'step': '%s', 'cost_usd': 0.01, 'output': 'model words'}}"
                                    .formatted(words.get(1), words.getFirst().equals("tool") ? "tool" : "planner"))
                            .set("attempt", made));
        }
        event(
                result,
                json(result.path("final").asBoolean() ? "{'type': 'finished'}" : "{'type': 'case_opened'}")
                        .set("result", result));
    }

    void event(JsonNode about, ObjectNode event) {
        Stream.of("execution_id", "request_id", "task_type", "tenant_id")
                .forEach(field -> event.set(field, about.get(field)));
        events.add(new ConsumerRecord<>(
                EVENTS.topic(), 0, events.size(), "key".getBytes(UTF_8), Json.bytes(event.put("at", now.toString()))));
    }

    /** From the first event on, as a process does that has lost its place. */
    Stories write() {
        projection.apply(Map.of(), events, Map.of(EVENTS, (long) events.size()));
        return this;
    }

    List<Report> report(Instant since) {
        return Report.of(new Tallies(database).since(since, now));
    }

    static ObjectNode json(String text) {
        return (ObjectNode) new JsonText(text.replace('\'', '"')).tree();
    }

    @Override
    public void close() {
        database.close();
    }
}
