package dev.weir.bench.speed;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The ceiling: consume, call and produce, with no state, no transactions and no committed offsets. */
final class BareLoop {
    private BareLoop() {}

    /** Never returns. */
    static void run(Assignment assignment) {
        var relay = new Relay(assignment);
        var room = new Semaphore(assignment.concurrency());
        try (Consumer<byte[], byte[]> consumer = relay.newConsumer()) {
            consumer.subscribe(relay.topics());
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    room.acquireUninterruptibly();
                    var _ = relay.answer(record.value()).thenRun(room::release);
                }
            }
        }
    }
}
