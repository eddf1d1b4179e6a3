package dev.weir.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.model.CircuitStatus;
import dev.weir.model.Event;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.model.Result;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads Weir's public topics, committed records only, and tells each batch of its results. Thread-safe. */
public final class Collector implements AutoCloseable {
    private static final byte[] ACCEPTED = Event.Type.ACCEPTED.label().getBytes(UTF_8);

    /** The fields that are needed of a result or a dead letter, which every build of Weir writes. */
    record Ending(
            String requestId,
            Result.Status status,
            @Nullable String model,
            long latencyMs) {}

    private final Map<Topic, Follower> followers = new EnumMap<>(Topic.class);
    private final List<Batch> batches = new CopyOnWriteArrayList<>();
    private final List<CircuitStatus> circuits = new CopyOnWriteArrayList<>();
    private final AtomicLong accepted = new AtomicLong();

    Collector(Cluster cluster, Set<Topic> topics) {
        topics.forEach(topic -> followers.put(topic, new Follower(cluster, topic, record -> read(topic, record))));
    }

    /** Gives the request ids by which the batch's results will be known. */
    synchronized IntFunction<String> expect(Batch batch) {
        int number = batches.size();
        batches.add(batch);
        return index -> id(number, index);
    }

    public Set<String> requestIds() {
        return IntStream.range(0, batches.size())
                .boxed()
                .flatMap(
                        number -> IntStream.range(0, batches.get(number).size()).mapToObj(index -> id(number, index)))
                .collect(Collectors.toSet());
    }

    private static String id(int batch, int index) {
        return batch + "-" + index;
    }

    /** Waits until Weir has accepted every request of every batch. */
    public void awaitAccepted() {
        Wait.until(
                "the requests to be accepted",
                () -> accepted.get() >= batches.stream().mapToLong(Batch::size).sum());
    }

    /** Gives up when no answer has come for some minutes. */
    public void awaitAnswers() {
        Wait.whileGrowing(
                () -> batches.stream().mapToLong(Batch::answered).sum(),
                () -> batches.stream().allMatch(Batch::isDone));
    }

    /** Counts all that the DLQ holds of this batch now. */
    public int deadLetters(Batch batch) {
        catchUp(Topic.DLQ);
        return batch.deadLetters();
    }

    /** Each time so far that the model's circuit was published as open. */
    public List<CircuitStatus> openings(String model) {
        catchUp(Topic.CIRCUITS);
        return circuits.stream()
                .filter(status -> status.model().equals(model) && status.state() == CircuitStatus.State.OPEN)
                .toList();
    }

    /** Waits for the model's circuit to open, and tells when it first did. */
    public Instant awaitOpening(String model) {
        Wait.until(
                "the circuit of " + model + " to open", () -> !openings(model).isEmpty());
        return requireNonNull(openings(model).getFirst().since());
    }

    @Override
    public void close() {
        followers.values().forEach(Follower::close);
    }

    private void catchUp(Topic topic) {
        requireNonNull(followers.get(topic), () -> topic + " is not watched").catchUp();
    }

    private void read(Topic topic, ConsumerRecord<byte[], byte[]> record) {
        switch (topic) {
            case RESULTS, DLQ -> {
                Ending ending = Json.read(record.value(), Ending.class);
                String[] id = ending.requestId().split("-", 2);
                Batch batch = batches.get(Integer.parseInt(id[0]));
                if (topic == Topic.DLQ) {
                    batch.deadLettered();
                } else {
                    batch.answered(
                            Integer.parseInt(id[1]),
                            ending.status(),
                            ending.model(),
                            Instant.ofEpochMilli(record.timestamp() - ending.latencyMs()));
                }
            }
            case CIRCUITS -> circuits.add(Json.read(record.value(), CircuitStatus.class));
            case EVENTS -> {
                Header type = record.headers().lastHeader(Headers.EVENT);
                if (Arrays.equals(type.value(), ACCEPTED)) {
                    accepted.incrementAndGet();
                }
            }
            default -> throw new IllegalArgumentException("cannot collect " + topic);
        }
    }
}
