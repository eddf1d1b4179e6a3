package dev.weir.bench.harness;

import dev.weir.client.Cluster;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads one topic on a thread of its own. */
final class Follower implements AutoCloseable {
    private final Queue<CompletableFuture<Void>> catchUps = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> reading;
    private volatile boolean closed;

    Follower(Cluster cluster, Topic topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        reading = CompletableFuture.runAsync(
                () -> follow(cluster, topic, reader), work -> new Thread(work, topic.label()).start());
    }

    /** Returns when all that the topic holds now has been read, so that an absence proves something. */
    void catchUp() {
        var caughtUp = new CompletableFuture<Void>();
        catchUps.add(caughtUp);
        CompletableFuture.anyOf(caughtUp, reading).join();
    }

    @Override
    public void close() {
        closed = true;
        reading.join();
    }

    private void follow(Cluster cluster, Topic topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        try (Tail tail = Tail.fromStart(cluster, topic)) {
            while (!closed) {
                tail.poll(Duration.ofMillis(100)).forEach(reader);
                while (!catchUps.isEmpty()) {
                    CompletableFuture<Void> caughtUp = catchUps.remove();
                    tail.drain(reader);
                    caughtUp.complete(null);
                }
            }
        }
    }
}
