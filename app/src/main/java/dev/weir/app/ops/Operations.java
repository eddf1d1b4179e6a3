package dev.weir.app.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.CircuitStatus;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.policy.config.Config;
import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.GateMessage;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Reads a pipeline's state from its topics, and gives commands to the machines that own it. */
public final class Operations {
    private final Config config;
    private final Cluster cluster;

    public Operations(Config config, Cluster cluster) {
        this.config = config;
        this.cluster = cluster;
    }

    /** One for each configured model. A circuit that has never moved is closed. */
    public List<CircuitStatus> circuits() {
        Map<String, CircuitStatus> latest = new HashMap<>();
        try (Tail circuits = Tail.fromStart(cluster, Topic.CIRCUITS)) {
            circuits.drain(record -> {
                CircuitStatus status = Json.read(record.value(), CircuitStatus.class);
                latest.put(status.model(), status);
            });
        }
        return config.models().keySet().stream()
                .map(model -> latest.getOrDefault(
                        model, new CircuitStatus(model, CircuitStatus.State.CLOSED, null, null, null)))
                .toList();
    }

    /** Returns false if no instance has applied it in time. It is stored all the same, and the next one will. */
    public boolean switchCircuit(String model, boolean open, Duration patience) {
        String id = UUID.randomUUID().toString();
        return command(model, new GateMessage.Switch(id, open), id, patience).isPresent();
    }

    private Optional<Event> command(String key, Message message, String id, Duration patience) {
        try (Tail events = Tail.fromNow(cluster, Topic.EVENTS);
                Producer<byte[], byte[]> producer = cluster.producer(Map.of())) {
            producer.send(new ProducerRecord<>(
                            cluster.name(Topic.COMMANDS), key.getBytes(UTF_8), Codec.encode(message)))
                    .get();
            for (long end = System.nanoTime() + patience.toNanos(); System.nanoTime() < end; ) {
                for (ConsumerRecord<byte[], byte[]> record : events.poll(Duration.ofMillis(100))) {
                    if (key.equals(new String(record.key(), UTF_8))) {
                        Event event = Json.read(record.value(), Event.class);
                        if (id.equals(event.commandId())) {
                            return Optional.of(event);
                        }
                    }
                }
            }
            return Optional.empty();
        } catch (ExecutionException e) {
            throw CannotRun.of("Kafka did not take the command", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CannotRun("Interrupted.", e);
        }
    }
}
