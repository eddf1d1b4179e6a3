package dev.weir.ledger;

import static java.util.Objects.requireNonNull;

import dev.weir.client.Cluster;
import dev.weir.client.EventTypes;
import dev.weir.client.Partitions;
import dev.weir.client.Records;
import dev.weir.client.Topic;
import dev.weir.model.Event;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes records to the database, each once: a batch commits together with the offsets that follow it, and whatever
 * another process has written meanwhile is left out.
 */
final class Projection {
    static final List<Topic> TOPICS = List.of(Topic.EVENTS, Topic.CASES, Topic.DLQ, Topic.REPLAYS);

    private static final Logger LOG = LoggerFactory.getLogger(Projection.class);
    private static final int PRUNED_AT_ONCE = 5_000;

    private final Database database;
    private final Records records;
    private final boolean keepsPayloads;
    private final Map<String, Topic> topics;

    Projection(Database database, Cluster cluster, Records records, boolean keepsPayloads) {
        this.keepsPayloads = keepsPayloads;
        this.database = database;
        this.records = records;
        this.topics = TOPICS.stream().collect(Collectors.toMap(cluster::name, topic -> topic));
    }

    Map<TopicPartition, Long> positions() {
        return positions(database);
    }

    /** Takes or renews the lease on reading the topics unasked, unless another process has it. It only saves work: any number may write. */
    boolean lease(String holder, Instant now, Duration length) {
        database.update(
                "UPDATE keeper SET holder = ?, held_until = ? WHERE holder = ? OR held_until < ?",
                holder,
                now.plus(length),
                holder,
                now);
        return !database.query("SELECT 1 FROM keeper WHERE holder = ?", List.of(holder), row -> true)
                .isEmpty();
    }

    static Map<TopicPartition, Long> positions(Database database) {
        return database
                .query(
                        "SELECT topic, part, next_offset FROM positions",
                        List.of(),
                        row -> Map.entry(new TopicPartition(row.getString(1), row.getInt(2)), row.getLong(3)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** {@code from} are the offsets that were stored before the batch was read, and {@code reached} those after it. Gives the offsets that are stored now. */
    Map<TopicPartition, Long> apply(
            Map<TopicPartition, Long> from,
            List<ConsumerRecord<byte[], byte[]>> batch,
            Map<TopicPartition, Long> reached) {
        batch.forEach(record -> records.prepareFor(record.value()));
        Map<TopicPartition, Long> stored = new HashMap<>();
        database.inTransaction(() -> {
            stored.putAll(positions());
            if (!Partitions.covers(stored, from)) {
                throw new IllegalStateException(
                        "The database has lost rows, as in a failover. They will be read again.");
            }
            var changes = new Changes(records, keepsPayloads);
            for (ConsumerRecord<byte[], byte[]> record : worthReading(batch)) {
                if (record.offset()
                        >= stored.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                    add(changes, record);
                }
            }
            changes.write(database);
            reached.forEach((partition, offset) -> stored.merge(partition, offset, Math::max));
            database.updateEach(
                    "INSERT INTO positions VALUES (?, ?, ?) ON CONFLICT (topic, part) DO UPDATE SET next_offset = excluded.next_offset",
                    stored.entrySet().stream()
                            .map(at -> List.of(at.getKey().topic(), at.getKey().partition(), at.getValue()))
                            .toList());
        });
        return stored;
    }

    /**
     * Starts a topic afresh if it is not the one that was read, and drops what depends on records that have gone. The topic
     * of cases is always read whole after a long pause, since a case may have closed and left no trace.
     */
    void reconcile(String topic, String topicId, Map<TopicPartition, Long> starts, Instant now) {
        database.inTransaction(() -> {
            Topic kind = requireNonNull(topics.get(topic));
            Where same = Where.ANY
                    .and("topic = ?", topic)
                    .and("topic_id = ?", topicId)
                    .and("read_at > ?", kind == Topic.CASES ? now.minus(Ledger.TOMBSTONES_LAST) : null);
            if (database.query("SELECT 1 FROM topics WHERE " + same.sql(), same.values(), row -> true)
                    .isEmpty()) {
                database.update("DELETE FROM positions WHERE topic = ?", topic);
                if (kind == Topic.CASES) {
                    database.update("UPDATE cases SET is_open = FALSE");
                } else if (kind == Topic.DLQ) {
                    database.update("DELETE FROM dead_letters");
                }
            }
            database.update(
                    "INSERT INTO topics VALUES (?, ?, ?) ON CONFLICT (topic) DO UPDATE SET topic_id = excluded.topic_id, read_at = excluded.read_at",
                    topic,
                    topicId,
                    now);
            if (kind == Topic.DLQ) {
                starts.forEach((partition, start) -> database.update(
                        "DELETE FROM dead_letters WHERE part = ? AND dlq_offset < ?", partition.partition(), start));
            }
        });
    }

    /** Forgets some executions that ended too long ago, and tells whether there may be more. Open cases and dead letters stay. */
    boolean prune(Instant now, Duration retention) {
        Instant before = now.minus(retention);
        // An execution's id starts with the time at which it began.
        String stamp = HexFormat.of().toHexDigits(before.toEpochMilli(), 12);
        List<List<String>> ids = database.query(
                "SELECT execution_id FROM executions WHERE execution_id < ? AND updated_at < ? AND status NOT IN ('pending', 'triage') LIMIT "
                        + PRUNED_AT_ONCE,
                List.of(stamp.substring(0, 8) + "-" + stamp.substring(8), before),
                row -> List.of(row.getString(1)));
        database.inTransaction(() -> {
            Stream.of("attempts", "steps", "executions")
                    .forEach(table -> database.updateEach("DELETE FROM " + table + " WHERE execution_id = ?", ids));
            database.update("DELETE FROM cases WHERE NOT is_open AND opened_at < ?", before);
            new Tallies(database).prune(now);
        });
        return ids.size() == PRUNED_AT_ONCE;
    }

    private void add(Changes changes, ConsumerRecord<byte[], byte[]> record) {
        try {
            changes.add(requireNonNull(topics.get(record.topic())), record);
        } catch (UncheckedIOException | IllegalArgumentException | NullPointerException e) {
            LOG.warn(
                    "Skipped a record that Weir did not write, at {}-{} offset {}",
                    record.topic(),
                    record.partition(),
                    record.offset());
        }
    }

    /** A dispatch tells only that a call is running, which is old news if its request has a later event. */
    private static Deque<ConsumerRecord<byte[], byte[]>> worthReading(List<ConsumerRecord<byte[], byte[]>> batch) {
        Deque<ConsumerRecord<byte[], byte[]>> kept = new ArrayDeque<>();
        Set<ByteBuffer> answered = new HashSet<>();
        for (int index = batch.size() - 1; index >= 0; index--) {
            ConsumerRecord<byte[], byte[]> record = batch.get(index);
            Event.Type type = EventTypes.of(record).orElse(null);
            if (type == Event.Type.ATTEMPTED) {
                answered.add(ByteBuffer.wrap(record.key()));
            }
            if (type != Event.Type.DISPATCHED || !answered.contains(ByteBuffer.wrap(record.key()))) {
                kept.addFirst(record);
            }
        }
        return kept;
    }
}
