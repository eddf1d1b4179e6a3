package dev.weir.ledger;

import dev.weir.model.FailureReason;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An index of the DLQ, and of which of its entries have been replayed. The entries themselves stay on their topic. */
public final class DeadLetters {
    private static final String JOINED = " FROM dead_letters LEFT JOIN replays USING (execution_id) WHERE ";

    private final Database database;

    /** {@code error} is what its last attempt said, or else its message. */
    public record Entry(
            int partition,
            long offset,
            String executionId,
            String requestId,
            @Nullable String tenantId,
            @Nullable String taskType,
            FailureReason failureReason,
            @Nullable String model,
            @Nullable String error,
            Instant failedAt,
            @Nullable String replayedBy) {}

    /** The entries that have one cause. {@code error} is that of one of them. */
    public record Group(
            FailureReason failureReason,
            @Nullable String taskType,
            @Nullable String model,
            long count,
            Instant firstAt,
            Instant lastAt,
            @Nullable String error,
            List<Span> offsets) {
        public Group withoutError() {
            return new Group(failureReason, taskType, model, count, firstAt, lastAt, null, offsets);
        }

        private List<?> cause() {
            return Arrays.asList(failureReason, taskType, model);
        }

        private Group plus(Group more) {
            return new Group(
                    failureReason,
                    taskType,
                    model,
                    count + more.count,
                    Collections.min(List.of(firstAt, more.firstAt)),
                    Collections.max(List.of(lastAt, more.lastAt)),
                    error,
                    Stream.concat(offsets.stream(), more.offsets.stream()).toList());
        }
    }

    /** Entries of one partition, which lie between two offsets and include both. */
    public record Span(int partition, long from, long to, long count) {}

    DeadLetters(Database database) {
        this.database = database;
    }

    /** The largest first. */
    public List<Group> groups(Selection selection) {
        Where where = selection.where();
        Map<List<?>, Group> byCause = new LinkedHashMap<>();
        database.query(
                        "SELECT reason, task_type, model, part, COUNT(*) AS entries, MIN(dlq_offset) AS low, MAX(dlq_offset) AS high, MIN(failed_at) AS first_at, MAX(failed_at) AS last_at, MAX(error) AS example"
                                + JOINED + where.sql() + " GROUP BY reason, task_type, model, part ORDER BY part",
                        where.values(),
                        row -> new Group(
                                Columns.constant(row, "reason", FailureReason.class),
                                row.getString("task_type"),
                                row.getString("model"),
                                row.getLong("entries"),
                                Columns.time(row, "first_at"),
                                Columns.time(row, "last_at"),
                                row.getString("example"),
                                List.of(span(row))))
                .forEach(group -> byCause.merge(group.cause(), group, Group::plus));
        return byCause.values().stream()
                .sorted(Comparator.comparingLong(Group::count).reversed())
                .toList();
    }

    /** Where the selection lies now. Entries that come later are past these spans. */
    public List<Span> spans(Selection selection) {
        Where where = selection.where();
        return database.query(
                "SELECT part, COUNT(*) AS entries, MIN(dlq_offset) AS low, MAX(dlq_offset) AS high" + JOINED
                        + where.sql() + " GROUP BY part ORDER BY part",
                where.values(),
                DeadLetters::span);
    }

    /** The first entries of the selection within a span that are past an offset. */
    public List<Entry> page(Selection selection, Span span, long after, int limit) {
        Where where = Where.ANY
                .and("part = ?", span.partition())
                .and("dlq_offset > ?", after)
                .and("dlq_offset <= ?", span.to())
                .and(selection.where());
        return database.query(
                "SELECT *" + JOINED + where.sql() + " ORDER BY dlq_offset LIMIT " + limit,
                where.values(),
                DeadLetters::entry);
    }

    /** How many entries of a span are still to be replayed. */
    public long count(Selection selection, Span span) {
        Where where = Where.ANY
                .and("part = ?", span.partition())
                .and("dlq_offset <= ?", span.to())
                .and(selection.where());
        return database.query("SELECT COUNT(*)" + JOINED + where.sql(), where.values(), row -> row.getLong(1))
                .getFirst();
    }

    public long replayedBy(String commandId) {
        return database.query(
                        "SELECT COUNT(*) FROM replays WHERE command_id = ?", List.of(commandId), row -> row.getLong(1))
                .getFirst();
    }

    private static Span span(ResultSet row) throws SQLException {
        return new Span(row.getInt("part"), row.getLong("low"), row.getLong("high"), row.getLong("entries"));
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getInt("part"),
                row.getLong("dlq_offset"),
                row.getString("execution_id"),
                row.getString("request_id"),
                row.getString("tenant_id"),
                row.getString("task_type"),
                Columns.constant(row, "reason", FailureReason.class),
                row.getString("model"),
                row.getString("error"),
                Columns.time(row, "failed_at"),
                row.getString("replayed_by"));
    }
}
