package dev.weir.app.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.RateLimiter;
import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Connection;
import dev.weir.client.Seeker;
import dev.weir.client.Topic;
import dev.weir.client.WeirClient;
import dev.weir.ledger.DeadLetters;
import dev.weir.model.DeadLetter;
import dev.weir.policy.config.Limits;
import dev.weir.policy.protocol.Replay;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Sends dead letters through the pipeline again. The flow lets each through once, so this keeps no record of its own, and
 * can be killed or run twice at a time.
 */
public final class Replayer {
    public static final double DEFAULT_RATE = 1_000;

    private final String id = UUID.randomUUID().toString();
    private final Connection connection;
    private final WeirClient client;
    private final Limits limits;
    private final @Nullable String task;
    private final String by;

    public interface Listener {
        /** Returns false to stop. */
        boolean sent(long count);

        void skipped(DeadLetters.Entry entry, String why);
    }

    Replayer(Connection connection, WeirClient client, Limits limits, @Nullable String task, String by) {
        this.connection = connection;
        this.client = client;
        this.limits = limits;
        this.task = task;
        this.by = by;
    }

    String id() {
        return id;
    }

    /** Returns when Kafka has them all, and tells how many it sent. */
    public long replay(Iterable<DeadLetters.Entry> entries, double perSecond, Listener listener) {
        RateLimiter pace = RateLimiter.create(perSecond);
        Deque<CompletableFuture<Void>> storing = new ArrayDeque<>();
        long sent = 0;
        try (var dlq = new Seeker(connection.cluster());
                var origins = new Seeker(connection.cluster())) {
            for (DeadLetters.Entry entry : entries) {
                Optional<Replay> replay = read(entry, dlq, origins, listener);
                if (replay.isPresent()) {
                    pace.acquire();
                    storing.add(client.store(Commands.record(
                            connection.cluster(), connection.layout(), entry.executionId(), replay.get())));
                    while (!storing.isEmpty() && storing.element().isDone()) {
                        storing.remove().join();
                    }
                    if (!listener.sent(++sent)) {
                        break;
                    }
                }
            }
            storing.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw CannotRun.of("Kafka did not take a replay; run it again to go on", e);
        }
        return sent;
    }

    private Optional<Replay> read(DeadLetters.Entry entry, Seeker dlq, Seeker origins, Listener listener) {
        var record = dlq.at(connection.cluster().name(Topic.DLQ), entry.partition(), entry.offset());
        if (record.isEmpty()) {
            listener.skipped(entry, "it is no longer on the topic");
            return Optional.empty();
        }
        DeadLetter letter = connection.records().read(record.get().value(), DeadLetter.class);
        if (letter.transcript() == null && letter.result().hadSideEffects()) {
            listener.skipped(entry, "its steps did not fit the topic, so a replay would repeat their side effects");
            return Optional.empty();
        }
        if (letter.transcript() != null && letter.transcript().text().getBytes(UTF_8).length > 2L * limits.maxBytes()) {
            listener.skipped(entry, "its steps are past what limits.max_bytes allows now");
            return Optional.empty();
        }
        DeadLetter.Original original = letter.original();

        byte[] value = original.valueBase64();
        if (value == null) {
            var first = origins.at(original.topic(), original.partition(), original.offset())
                    .filter(found -> found.timestamp() == original.timestamp());
            if (first.isEmpty()) {
                listener.skipped(
                        entry, "it holds only the place of its request, which is no longer on " + original.topic());
                return Optional.empty();
            }
            value = first.get().value();
        }
        if (value != null && value.length > limits.maxBytes()) {
            listener.skipped(entry, "its request is still past limits.max_bytes");
            return Optional.empty();
        }
        return Optional.of(Replay.of(letter, value, task, id, by));
    }
}
