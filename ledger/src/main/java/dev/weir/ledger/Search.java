package dev.weir.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds executions, newest first. A page reads a bounded stretch of one index, however large the ledger and however few rows match. */
public final class Search {
    private static final int STRETCH = 50_000;
    private static final String COLUMNS =
            "execution_id, request_id, tenant_id, user_id, session_id, task_type, triggered_by, accepted_at, status, failure_reason, COALESCE(fallback_model, primary_model) AS model, fallback_depth, latency_ms, cost, feedback_score";

    private final Database database;

    /** A field that is null selects all. {@code id} is the whole id of a request, an execution, a session or a user. */
    public record Filter(
            @Nullable String id,
            @Nullable String status,
            @Nullable FailureReason reason,
            @Nullable String task,
            @Nullable String tenant) {}

    public record Hit(
            String executionId,
            String requestId,
            @Nullable String tenantId,
            @Nullable String userId,
            @Nullable String sessionId,
            @Nullable String taskType,
            @Nullable String trigger,
            Instant acceptedAt,
            String status,
            @Nullable String failureReason,
            @Nullable String model,
            int fallbackDepth,
            @Nullable Long latencyMs,
            @Nullable BigDecimal costUsd,
            @Nullable Long feedbackScore) {}

    /** A page may be short, or empty, and still have a {@code next}. */
    public record Page(List<Hit> data, @Nullable String next) {}

    Search(Database database) {
        this.database = database;
    }

    /** Those before the execution {@code before}, if it is given. */
    public Page find(Filter filter, @Nullable String before, int limit) {
        Where wanted = Where.ANY
                .and("status = ?", filter.status())
                .and("failure_reason = ?", filter.reason())
                .and("task_type = ?", filter.task())
                .and("tenant_id = ?", filter.tenant());
        NavigableMap<String, Hit> hits = new TreeMap<>();
        String floor = "";
        for (Where index : indexes(filter)) {
            Where older = index.and("execution_id < ?", before);
            String stretch = " FROM executions WHERE " + older.sql() + " ORDER BY execution_id DESC LIMIT ";
            List<Hit> found = database.query(
                    "SELECT " + COLUMNS + " FROM (SELECT *" + stretch + STRETCH + ") AS stretch WHERE " + wanted.sql()
                            + " LIMIT " + limit,
                    Stream.concat(older.values().stream(), wanted.values().stream())
                            .toList(),
                    Search::hit);
            found.forEach(hit -> hits.put(hit.executionId(), hit));
            String reached = found.size() == limit
                    ? found.get(limit - 1).executionId()
                    : database
                            .query(
                                    "SELECT execution_id" + stretch + "1 OFFSET " + (STRETCH - 1),
                                    older.values(),
                                    row -> row.getString(1))
                            .stream()
                            .findAny()
                            .orElse("");
            floor = reached.compareTo(floor) > 0 ? reached : floor;
        }
        List<Hit> page = hits.tailMap(floor, true).descendingMap().values().stream()
                .limit(limit)
                .toList();
        return new Page(
                page, page.size() == limit ? page.get(limit - 1).executionId() : floor.isEmpty() ? null : floor);
    }

    private static List<Where> indexes(Filter filter) {
        if (filter.id() != null) {
            return Stream.of("request_id", "execution_id", "session_id", "user_id")
                    .map(column -> Where.ANY.and(column + " = ?", filter.id()))
                    .toList();
        }
        if (filter.status() != null && !filter.status().equals(Result.Status.SUCCESS.label())) {
            // The index is of those rows only, and a planner must see that to use it.
            return List.of(Where.ANY.and("status <> 'success' AND status = ?", filter.status()));
        }
        return List.of(Where.ANY.and("tenant_id = ?", filter.tenant()));
    }

    private static Hit hit(ResultSet row) throws SQLException {
        String status = requireNonNullElse(row.getString("status"), Execution.PENDING);
        return new Hit(
                row.getString("execution_id"),
                row.getString("request_id"),
                row.getString("tenant_id"),
                row.getString("user_id"),
                row.getString("session_id"),
                row.getString("task_type"),
                row.getString("triggered_by"),
                Columns.time(row, "accepted_at"),
                status,
                status.equals(Execution.PENDING) ? null : row.getString("failure_reason"),
                row.getString("model"),
                row.getInt("fallback_depth"),
                Columns.number(row, "latency_ms"),
                Columns.usd(row, "cost"),
                Columns.number(row, "feedback_score"));
    }
}
