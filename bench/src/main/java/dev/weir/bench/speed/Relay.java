package dev.weir.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.model.Json;
import dev.weir.model.Result;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** What the Kafka peers share: it turns a record of the requests topic into one of the results topic. Thread-safe. */
final class Relay {
    record Outcome(
            String requestId,
            Result.Status status,
            @Nullable JsonNode parsedOutput,
            @Nullable String message) {}

    private final Cluster cluster;
    private final String results;
    private final CheckedCall call;
    private final Producer<byte[], byte[]> producer;

    Relay(Assignment assignment) {
        cluster = assignment.cluster();
        results = cluster.name(Topic.RESULTS);
        call = assignment.newCall();
        producer = cluster.producer(assignment.trial().measure().producerSettings());
    }

    List<String> topics() {
        return List.of(cluster.name(Topic.REQUESTS));
    }

    Consumer<byte[], byte[]> newConsumer() {
        return cluster.consumer(
                Map.of("auto.offset.reset", "earliest", "max.poll.records", 1_000), Map.of("group.id", "peer"));
    }

    /** Completes when the broker has the result, which is when the request's offset may be committed. */
    CompletableFuture<?> answer(byte[] record) {
        var request = Json.read(record, Extraction.Request.class);
        return call.ask(request.input())
                .handle((answer, fault) -> fault == null
                        ? new Outcome(request.requestId(), Result.Status.SUCCESS, answer, null)
                        : new Outcome(request.requestId(), Result.Status.FAILED, null, fault.toString()))
                .thenCompose(this::publish);
    }

    private CompletableFuture<RecordMetadata> publish(Outcome outcome) {
        var written = new CompletableFuture<RecordMetadata>();
        var record = new ProducerRecord<>(results, outcome.requestId().getBytes(UTF_8), Json.bytes(outcome));
        var _ = producer.send(record, (place, fault) -> {
            if (fault == null) {
                written.complete(place);
            } else {
                written.completeExceptionally(fault);
            }
        });
        return written;
    }
}
