package dev.weir.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the ledger knows of requests. */
public final class Executions {
    private final Database database;
    private final Payloads payloads;

    /** What became of one submission. */
    public enum Receipt {
        UNSEEN,
        TAKEN,
        CONFLICT
    }

    Executions(Database database, Payloads payloads) {
        this.payloads = payloads;
        this.database = database;
    }

    /** Those of every tenant's request of that id, oldest first. */
    public List<Execution> of(String requestId) {
        return database.query(
                "SELECT * FROM executions WHERE request_id = ? ORDER BY execution_id",
                List.of(requestId),
                this::execution);
    }

    public Optional<Execution> byId(String executionId) {
        return database
                .query("SELECT * FROM executions WHERE execution_id = ?", List.of(executionId), this::execution)
                .stream()
                .findAny();
    }

    public Receipt receipt(String requestId, String receipt) {
        return database
                .query(
                        """
                        SELECT detail FROM steps JOIN executions USING (execution_id) WHERE request_id = ? AND command_id = ?
                        UNION ALL SELECT '' FROM executions WHERE request_id = ? AND receipt = ?""",
                        List.of(requestId, receipt, requestId, receipt),
                        row -> Event.CONFLICT.equals(row.getString(1)) ? Receipt.CONFLICT : Receipt.TAKEN)
                .stream()
                .findAny()
                .orElse(Receipt.UNSEEN);
    }

    /** What happened between its acceptance and its end, in order. */
    public List<Step> steps(String executionId) {
        NavigableMap<Long, Step> steps = new TreeMap<>();
        Stream.concat(
                        database
                                .query(
                                        "SELECT * FROM steps WHERE execution_id = ?",
                                        List.of(executionId),
                                        row -> Map.entry(row.getLong("event_offset"), step(row)))
                                .stream(),
                        database
                                .query(
                                        "SELECT * FROM attempts WHERE execution_id = ?",
                                        List.of(executionId),
                                        row -> Map.entry(row.getLong("event_offset"), attempt(row)))
                                .stream())
                .forEach(step -> steps.put(step.getKey(), step.getValue()));
        return List.copyOf(steps.values());
    }

    private Execution execution(ResultSet row) throws SQLException {
        String status = requireNonNullElse(row.getString("status"), Execution.PENDING);
        return new Execution(
                row.getString("execution_id"),
                row.getString("run_key"),
                row.getString("request_id"),
                row.getString("tenant_id"),
                row.getString("task_type"),
                row.getString("replay_of"),
                Columns.time(row, "accepted_at"),
                Columns.time(row, "updated_at"),
                status,
                row.getString("calling"),
                row.getString("triggered_by"),
                row.getString("input_hash"),
                row.getObject("feedback_score") == null
                        ? null
                        : new Event.Feedback(row.getInt("feedback_score"), row.getString("feedback_comment")),
                status.equals(Execution.PENDING)
                        ? null
                        : payloads.result(row.getString("result"), row.getString("whole_at")));
    }

    private static Step step(ResultSet row) throws SQLException {
        return new Step(
                Columns.time(row, "happened_at"),
                Columns.constant(row, "type", Event.Type.class),
                row.getString("model"),
                row.getString("detail"),
                row.getObject("until_at") == null ? null : Columns.time(row, "until_at"),
                null,
                null);
    }

    private static Step attempt(ResultSet row) throws SQLException {
        var attempt = new Attempt(
                Columns.constant(row, "kind", Attempt.Kind.class),
                row.getString("model"),
                Columns.constant(row, "outcome", Outcome.class),
                row.getObject("http_status") == null ? null : row.getInt("http_status"),
                row.getLong("latency_ms"),
                List.of(Json.read(row.getString("errors"), String[].class)));
        return new Step(
                Columns.time(row, "ended_at"),
                Event.Type.ATTEMPTED,
                attempt.model(),
                null,
                null,
                attempt,
                new Event.CallDetail(
                        Columns.constant(row, "step", Event.Step.class),
                        row.getLong("tokens_in"),
                        row.getLong("tokens_out"),
                        Columns.usd(row, "cost"),
                        row.getString("output")));
    }
}
