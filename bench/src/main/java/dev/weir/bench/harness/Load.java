package dev.weir.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Produces requests. Thread-safe. */
public final class Load implements AutoCloseable {
    private final String topic;
    private final Producer<byte[], byte[]> producer;
    private final Collector collector;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    Load(Cluster cluster, Collector collector) {
        this.topic = cluster.name(Topic.REQUESTS);
        // Lingering would be counted as Weir's latency.
        this.producer =
                cluster.producer(Map.of("linger.ms", 0, "delivery.timeout.ms", 600_000, "max.block.ms", 600_000));
        this.collector = collector;
    }

    /** Returns when the broker has them all. */
    public Batch burst(Requests requests, int count) {
        return stream(requests::json, count, Duration.ZERO);
    }

    /** Keeps to its schedule however slowly the answers come, and returns when the broker has them all. */
    public Batch stream(Requests requests, int perSecond, Duration length) {
        return stream(
                requests::json,
                (int) (perSecond * length.toSeconds()),
                Duration.ofSeconds(1).dividedBy(perSecond));
    }

    /** Sends the records that {@code request} makes of their ids. */
    public Batch stream(Function<String, byte[]> request, int count, Duration gap) {
        // Half are keyed by their id, and most others must be moved to its partition.
        return stream(request, count, gap, (index, id) -> index % 2 == 0 ? id : "other " + id);
    }

    /** A session's turns, at once. They are keyed by the session, so that one partition keeps their order. */
    public Batch session(Requests requests, String session, int turns) {
        return stream(id -> requests.turn(id, session), turns, Duration.ZERO, (index, id) -> session);
    }

    private Batch stream(
            Function<String, byte[]> request, int count, Duration gap, BiFunction<Integer, String, String> keys) {
        var batch = new Batch(count);
        IntFunction<String> ids = collector.expect(batch);
        long start = System.nanoTime();
        for (int index = 0; index < count; index++) {
            Wait.pass(gap.multipliedBy(index).minusNanos(System.nanoTime() - start));
            String id = ids.apply(index);
            byte[] value = request.apply(id);

            batch.sent(index);
            String key = keys.apply(index, id);
            var _ = producer.send(
                    new ProducerRecord<>(topic, key.getBytes(UTF_8), value),
                    (written, fault) -> failure.compareAndSet(null, fault));
        }
        producer.flush();
        if (failure.get() != null) {
            throw new IllegalStateException("a request could not be produced", failure.get());
        }
        return batch;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
