package dev.weir.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Event;
import dev.weir.model.Headers;
import dev.weir.model.Request;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Submits requests to a pipeline and reads its results. Thread-safe; make one and share it.
 *
 * <pre>{@code
 * try (var weir = WeirClient.connect("localhost:9092")) {
 *     Result result = weir.submit(Request.of("invoice", text).id("inv-1")).join();
 * }
 * }</pre>
 */
public final class WeirClient implements AutoCloseable {
    private final Cluster cluster;
    private final Records records;
    private final Producer<byte[], byte[]> producer;

    /** A caller's callbacks run here, so that one which blocks holds up no other result. */
    private final ForkJoinPool callbacks =
            new ForkJoinPool(Math.max(2, Runtime.getRuntime().availableProcessors()));

    private @Nullable Replies replies;

    public WeirClient(Cluster cluster, Records records) {
        this.cluster = cluster;
        this.records = records;
        this.producer = cluster.producer(Map.of(ProducerConfig.ACKS_CONFIG, "all"));
    }

    /** For a pipeline with the default topics and format, on a broker that needs no login. */
    public static WeirClient connect(String bootstrapServers) {
        return new WeirClient(Cluster.at(bootstrapServers), Records.JSON);
    }

    /**
     * Completes with the request's result, or with the pending one if it goes to triage. A repeat gets the result of the
     * first request. It fails with {@link DuplicateIdException} if the id is in use for other content. Cancelling it, or a
     * timeout on it, ends the wait and not the request.
     */
    public CompletableFuture<Result> submit(Request request) {
        CompletableFuture<Result> result = send(
                        request.tenant(),
                        request.id(),
                        request.session(),
                        request.json(),
                        Map.of(Headers.TRIGGER, "client"),
                        true)
                .result();
        CompletableFuture<Result> handed = result.whenCompleteAsync((value, fault) -> {}, callbacks);
        var _ = handed.whenComplete((value, fault) -> result.cancel(false));
        return handed;
    }

    /** Sends a request that is JSON already, and holds these ids. It blocks while the producer's buffer is full. */
    public Submission send(
            @Nullable String tenantId,
            String requestId,
            @Nullable String sessionId,
            byte[] json,
            Map<String, String> headers,
            boolean awaited) {
        String topic = cluster.name(Topic.REQUESTS);
        String receipt = UUID.randomUUID().toString();
        String key = RequestKey.of(tenantId, requestId);
        CompletableFuture<Event> accepted = awaited ? replies().answerTo(key, receipt) : new CompletableFuture<>();
        CompletableFuture<Result> result = awaited ? replies().resultOf(key, receipt) : new CompletableFuture<>();
        CompletableFuture<Void> stored = store(() -> {
            var record = new ProducerRecord<>(
                    topic, Partitions.ofSession(producer, topic, sessionId), requestId.getBytes(UTF_8), json);
            headers.forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
            record.headers().add(Headers.RECEIPT, receipt.getBytes(UTF_8));
            return record;
        });

        var _ = stored.exceptionally(fault -> {
            accepted.completeExceptionally(fault);
            result.completeExceptionally(fault);
            return null;
        });
        return new Submission(receipt, stored, accepted, result);
    }

    /** Writes any record, and completes when Kafka has it. */
    public CompletableFuture<Void> store(ProducerRecord<byte[], byte[]> record) {
        return store(() -> record);
    }

    private CompletableFuture<Void> store(Supplier<ProducerRecord<byte[], byte[]>> record) {
        var stored = new CompletableFuture<Void>();
        try {
            var _ = producer.send(record.get(), (place, fault) -> {
                if (fault == null) {
                    stored.complete(null);
                } else {
                    stored.completeExceptionally(fault);
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            stored.completeExceptionally(e);
        }
        return stored;
    }

    /** Joins a consumer group on {@code results}. A new group starts at the oldest. */
    public Results results(String group) {
        return new Results(cluster, records, group);
    }

    /** Started by its first use, so that a program which only sends reads nothing. */
    public synchronized Replies replies() {
        if (replies == null || replies.hasEnded()) {
            closeReplies();
            replies = new Replies(cluster, records);
        }
        return replies;
    }

    /** Waits until what was submitted is stored, and not for its results. */
    @Override
    public void close() {
        producer.close(Duration.ofSeconds(10));
        closeReplies();
    }

    private synchronized void closeReplies() {
        if (replies != null) {
            replies.close();
        }
    }
}
