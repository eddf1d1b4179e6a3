package dev.weir.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.Event;
import dev.weir.model.Result;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Follows the {@code events} topic from now on, and completes what callers wait for. Thread-safe. */
public final class Replies implements AutoCloseable {
    private static final Set<Event.Type> OF_INTEREST = EnumSet.of(
            Event.Type.ACCEPTED,
            Event.Type.DUPLICATE,
            Event.Type.CASE_OPENED,
            Event.Type.FINISHED,
            Event.Type.COMMAND_APPLIED,
            Event.Type.COMMAND_REFUSED);

    private final Records records;
    private final Tail events;
    private final Recall recall;
    private final Map<String, List<Listener<?>>> listeners = new ConcurrentHashMap<>();
    private final Thread thread = new Thread(this::follow, "weir-replies");
    private volatile @Nullable RuntimeException ended;

    private record Listener<T>(BiConsumer<Event, TopicPartition> hear, CompletableFuture<T> future) {}

    Replies(Cluster cluster, Records records) {
        this.records = records;
        this.events = Tail.fromNow(cluster, Topic.EVENTS);
        this.recall = new Recall(cluster, records);
        thread.setDaemon(true);
        thread.start();
    }

    /** The answer to a command that is about to be sent under {@code key}. Cancel the future to stop waiting. */
    public CompletableFuture<Event> answerTo(String key, String commandId) {
        var answer = new CompletableFuture<Event>();
        return listen(key, answer, (event, partition) -> {
            if (commandId.equals(event.commandId())) {
                answer.complete(event);
            }
        });
    }

    /** The receipt names the execution, which for a repeat is the first request's and may have ended long ago. */
    CompletableFuture<Result> resultOf(String key, String receipt) {
        var result = new CompletableFuture<Result>();
        var execution = new AtomicReference<@Nullable String>();
        return listen(key, result, (event, partition) -> {
            if (receipt.equals(event.commandId())) {
                execution.set(event.executionId());
                if (Event.CONFLICT.equals(event.detail())) {
                    result.completeExceptionally(new DuplicateIdException());
                } else if (event.resultAt() != null) {
                    recall.find(partition, key, event, result);
                }
            } else if (event.result() != null && event.result().executionId().equals(execution.get())) {
                result.complete(event.result());
            }
        });
    }

    boolean hasEnded() {
        return ended != null;
    }

    @Override
    public void close() {
        thread.interrupt();
        recall.close();
    }

    private <T> CompletableFuture<T> listen(
            String key, CompletableFuture<T> future, BiConsumer<Event, TopicPartition> hear) {
        var listener = new Listener<>(hear, future);
        listeners.merge(
                key,
                List.of(listener),
                (some, one) -> Stream.concat(some.stream(), one.stream()).toList());
        var _ = future.whenComplete((value, fault) -> listeners.computeIfPresent(key, (same, all) -> {
            List<Listener<?>> others =
                    all.stream().filter(other -> !other.equals(listener)).toList();
            return others.isEmpty() ? null : others;
        }));
        if (ended != null) {
            future.completeExceptionally(ended);
        }
        return future;
    }

    private void follow() {
        try (events) {
            while (true) {
                events.poll(Duration.ofSeconds(1)).forEach(this::hear);
            }
        } catch (RuntimeException e) {
            ended = e instanceof InterruptException ? new CancellationException("The client was closed.") : e;
            listeners
                    .values()
                    .forEach(all ->
                            all.forEach(listener -> listener.future().completeExceptionally(requireNonNull(ended))));
        }
    }

    private void hear(ConsumerRecord<byte[], byte[]> record) {
        List<Listener<?>> waiting = record.key() == null ? null : listeners.get(new String(record.key(), UTF_8));
        if (waiting != null
                && EventTypes.of(record).filter(OF_INTEREST::contains).isPresent()) {
            Event event = records.read(record.value(), Event.class);
            waiting.forEach(
                    listener -> listener.hear().accept(event, new TopicPartition(record.topic(), record.partition())));
        }
    }
}
