package dev.weir.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Commands;
import dev.weir.app.runtime.Connection;
import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.Partitions;
import dev.weir.client.Topic;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Header;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.request.Intake;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Puts a plan's rows into the pipeline and takes them out again, with the journal kept in step. */
final class Submitter implements AutoCloseable {
    private final Config config;
    private final Plan plan;
    private final Journal journal;
    private final Cluster cluster;
    private final Layout layout;
    private final CompletableFuture<CannotRun> failure;
    private final Producer<byte[], byte[]> producer;

    /** The tries that an earlier run left in the pipeline, and that this one still wants. */
    private final Map<String, Journal.Pending> carriedOver = new HashMap<>();

    Submitter(Config config, Plan plan, Journal journal, Connection connection, CompletableFuture<CannotRun> failure) {
        this.config = config;
        this.plan = plan;
        this.journal = journal;
        this.cluster = connection.cluster();
        this.layout = connection.layout();
        this.failure = failure;
        this.producer = cluster.producer(Map.of());
    }

    /** Cancels what an earlier run left and nobody asks for now, which would otherwise be paid for. */
    void takeOver() {
        for (Journal.Pending pending : journal.pending()) {
            if (plan.indexOf(pending.identity()) != null) {
                requireKnown(pending);
                carriedOver.put(pending.identity(), pending);
                continue;
            }
            cancel(pending);
            Task task = config.tasks().get(pending.task());
            if (task == null || !task.definition().equals(pending.definition())) {
                journal.disown(pending.identity());
            }
        }
        producer.flush();
    }

    /** Gives the size of the request. */
    int submit(long index) {
        Plan.Entry entry = plan.entry(index);
        byte[] key = journal.submit(entry, requireNonNull(config.tasks().get(entry.task())), config.runAccount())
                .getBytes(UTF_8);
        String topic = cluster.name(Topic.REQUESTS);
        var record = new ProducerRecord<>(
                topic, Partitions.ofSession(producer, topic, entry.session()), key, plan.request(index));
        Header defaultId = Intake.defaultId(entry.requestId());
        record.headers()
                .add(Headers.IDENTITY, key)
                .add(defaultId.name(), defaultId.value())
                .add(Headers.TRIGGER, "run".getBytes(UTF_8));
        send(record);
        return record.value().length;
    }

    /** Keeps rows that a cost cap stopped from being worked by whatever runs in this folder next. */
    void cancelPending() {
        journal.pending().forEach(this::cancel);
        producer.flush();
    }

    /** Writes a heartbeat that means nothing behind the outcomes of each partition, and gives the places of those. */
    CompletableFuture<Map<TopicPartition, Long>> markOutcomes() {
        var marks = new CompletableFuture<Map<TopicPartition, Long>>();
        Map<TopicPartition, Long> places = new ConcurrentHashMap<>();
        byte[] mark = Codec.encode(new WatchMessage.Heartbeat("weir run", List.of()));
        for (int partition = 0; partition < layout.partitions(); partition++) {
            var record = new ProducerRecord<>(
                    cluster.name(Topic.CLASSIFIED), partition, WatchMessage.KEY.getBytes(UTF_8), mark);
            var _ = producer.send(record, (stored, fault) -> {
                if (fault != null) {
                    marks.completeExceptionally(fault);
                    return;
                }
                places.put(new TopicPartition(stored.topic(), stored.partition()), stored.offset());
                if (places.size() == layout.partitions()) {
                    marks.complete(places);
                }
            });
        }
        return marks;
    }

    /** Throws a result away if it only says that an earlier run stopped, or that the row's deadline passed since. */
    boolean discards(String identity, Result result) {
        Journal.Pending pending = carriedOver.remove(identity);
        if (pending == null
                || result.hadSideEffects()
                || (result.failureReason() != FailureReason.DEADLINE_EXCEEDED
                        && result.failureReason() != FailureReason.CANCELLED)) {
            return false;
        }
        if (!result.isFinal()) {
            cancel(pending);
        }
        journal.disown(identity);
        return true;
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }

    /** A row whose result may have been missed is submitted afresh, which an agent with side effects must not be. */
    private void requireKnown(Journal.Pending pending) {
        Agent agent = requireNonNull(config.tasks().get(pending.task())).agent();
        if (agent != null
                && !pending.key().startsWith(journal.bookmark().epoch() + "/")
                && agent.tools().stream()
                        .anyMatch(tool -> requireNonNull(config.tools().get(tool))
                                .effects()
                                .sideEffects())) {
            throw new CannotRun(
                    "The row "
                            + plan.entry(requireNonNull(plan.indexOf(pending.identity())))
                                    .requestId()
                            + " was under way when the last run stopped, and its result may have left the topic since. Its tools may have acted. Take it out of the file, or give it a new request_id to work it afresh.");
        }
    }

    private void cancel(Journal.Pending pending) {
        var cancel = new RunMessage.Command(
                UUID.randomUUID().toString(),
                RunMessage.Action.CANCEL,
                "weir run",
                null,
                RunMessage.Command.TO_BE_RESUMED);
        String key = RequestKey.of(pending.tenantId(), pending.key());
        send(Commands.record(cluster, layout, key, cancel));
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        var _ = producer.send(record, (stored, fault) -> {
            if (fault != null) {
                failure.complete(CannotRun.of("Kafka did not take a record for " + record.topic(), fault));
            }
        });
    }
}
