package dev.weir.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.runtime.Instance;
import dev.weir.client.Cluster;
import dev.weir.client.EventTypes;
import dev.weir.client.Records;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.Event;
import dev.weir.model.Result;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Follows the results topic into the journal, and the events topic for the reasons why work waits. */
final class Feed implements AutoCloseable {
    private static final Set<Event.Type> WAITS = EnumSet.of(Event.Type.WAITING, Event.Type.RETRY_SCHEDULED);

    private final Records records;
    private final Journal journal;
    private final Listener listener;
    private final Consumer<byte[], byte[]> consumer;
    private final List<TopicPartition> results;

    interface Listener {
        void finished(String identity, Result result);

        void waiting(Event event);
    }

    Feed(Instance instance, Journal journal, Listener listener) {
        this.listener = listener;
        this.journal = journal;
        this.records = instance.connection().records();
        Cluster cluster = instance.cluster();
        this.consumer = cluster.consumer(
                Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2_000, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100),
                Map.of());
        this.results = Tail.partitions(consumer, cluster.name(Topic.RESULTS));
        List<TopicPartition> events = Tail.partitions(consumer, cluster.name(Topic.EVENTS));
        consumer.assign(Stream.concat(results.stream(), events.stream()).toList());
        consumer.endOffsets(events).forEach(consumer::seek);
        String topicId = instance.connection()
                .describe(cluster.name(Topic.RESULTS))
                .topicId()
                .toString();
        if (!journal.bookmark().topicId().equals(topicId) || hasMissedResults()) {
            journal.beginEpoch(topicId, byNumber(consumer.endOffsets(results)));
        }
        results.forEach(partition -> consumer.seek(partition, bookmarked(partition)));
    }

    /** Reads what came while no run was there: the last results before a kill, and reviewers' decisions. */
    void catchUp() {
        Map<TopicPartition, Long> ends = consumer.endOffsets(results);
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            poll(Duration.ofMillis(20));
        }
    }

    void poll(Duration timeout) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(timeout)) {
            if (!record.topic().equals(results.getFirst().topic())) {
                if (EventTypes.of(record).filter(WAITS::contains).isPresent()) {
                    listener.waiting(records.read(record.value(), Event.class));
                }
            } else if (record.key() != null) {
                journal.record(new String(record.key(), UTF_8), () -> records.json(record.value()), listener::finished);
            }
        }
        journal.advance(results.stream().collect(Collectors.toMap(TopicPartition::partition, consumer::position)));
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }

    private boolean hasMissedResults() {
        return consumer.beginningOffsets(results).entrySet().stream()
                .anyMatch(start -> bookmarked(start.getKey()) < start.getValue());
    }

    private long bookmarked(TopicPartition partition) {
        return journal.bookmark().offsets().getOrDefault(partition.partition(), 0L);
    }

    private static Map<Integer, Long> byNumber(Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream()
                .collect(Collectors.toMap(offset -> offset.getKey().partition(), Map.Entry::getValue));
    }
}
