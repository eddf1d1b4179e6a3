package dev.weir.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.client.Cluster;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.Json;
import dev.weir.model.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A contender behind the requests and results topics. It keeps nothing of a request that has been answered. */
final class TopicService implements Service, AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Map<String, CompletableFuture<Void>> outstanding = new ConcurrentHashMap<>();
    private final int backlog;
    private final String requests;
    private final Producer<byte[], byte[]> producer;
    private final CompletableFuture<Void> reading;
    private volatile boolean closed;

    /** {@code requireAlive} throws once the contender has died, which fails every request. */
    TopicService(Cluster cluster, Trial trial, Runnable requireAlive) {
        backlog = trial.work().backlog();
        requests = cluster.name(Topic.REQUESTS);
        producer = cluster.producer(trial.measure().producerSettings());
        reading = CompletableFuture.runAsync(
                () -> readResults(cluster, requireAlive), work -> new Thread(work, "results").start());
    }

    @Override
    public CompletableFuture<?> submit(Extraction.Request request) {
        var answer = new CompletableFuture<Void>();
        outstanding.put(request.requestId(), answer);
        if (reading.isDone()) {
            return reading;
        }
        var record = new ProducerRecord<>(requests, request.requestId().getBytes(UTF_8), Json.bytes(request));
        var _ = producer.send(record, (written, fault) -> {
            if (fault != null) {
                answer.completeExceptionally(fault);
            }
        });
        return answer;
    }

    @Override
    public int saturatedAt() {
        return backlog;
    }

    @Override
    public void close() {
        closed = true;
        producer.close(Duration.ZERO);
        reading.join();
    }

    private void readResults(Cluster cluster, Runnable requireAlive) {
        try (Tail results = Tail.fromStart(cluster, Topic.RESULTS)) {
            while (!closed) {
                requireAlive.run();
                results.poll(POLL).forEach(record -> settle(record.value()));
            }
        } catch (RuntimeException fault) {
            outstanding.values().forEach(answer -> answer.completeExceptionally(fault));
            throw fault;
        }
    }

    private void settle(byte[] result) {
        CompletableFuture<Void> answer = outstanding.remove(field(result, "request_id"));
        if (answer == null) {
            throw new IllegalStateException("a result came twice, or unasked: " + new String(result, UTF_8));
        }
        if (field(result, "status").equals(Result.Status.SUCCESS.label())) {
            answer.complete(null);
        } else {
            answer.completeExceptionally(new IllegalStateException(new String(result, UTF_8)));
        }
    }

    /** Reads no further than the field, so that a fuller result costs the benchmark no more. */
    private static String field(byte[] result, String name) {
        try (JsonParser parser = Json.MAPPER.createParser(result)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                if (field.equals(name)) {
                    return parser.getText();
                }
                parser.skipChildren();
            }
            throw new IOException("a result has no " + name + ": " + new String(result, UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
