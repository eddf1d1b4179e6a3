package dev.weir.ledger;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.TriageCase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The cases for a person. */
public final class Cases {
    private final Database database;
    private final Payloads payloads;

    /** {@code body} is the record of the {@code triage} topic. */
    public record Case(
            String caseId,
            String runKey,
            @Nullable String tenantId,
            Instant openedAt,
            boolean isOpen,
            @JsonValue JsonText body) {
        public TriageCase record() {
            return body.as(TriageCase.class);
        }
        /** A case's id is its execution's and a number. */
        public String executionId() {
            return caseId.substring(0, caseId.lastIndexOf('.'));
        }
    }

    /** A field that is null selects all. */
    public record Filter(
            @Nullable String task,
            @Nullable String tenant,
            @Nullable FailureReason reason,
            boolean withoutApprovals) {}

    Cases(Database database, Payloads payloads) {
        this.payloads = payloads;
        this.database = database;
    }

    /** The open cases that follow the id {@code after}, oldest request first. A page ends early if its cases are large. */
    public List<Case> open(Filter filter, String after, int limit, int maxBytes) {
        Where where = Where.ANY
                .and("case_id > ?", after)
                .and("task_type = ?", filter.task())
                .and("tenant_id = ?", filter.tenant())
                .and("reason = ?", filter.reason())
                .and("reason <> ?", filter.withoutApprovals() ? FailureReason.APPROVAL_REQUIRED : null);
        String page = " FROM cases WHERE is_open AND " + where.sql() + " ORDER BY case_id LIMIT ";
        int count = 0;
        long bytes = 0;
        for (long size :
                database.query("SELECT octet_length(body)" + page + limit, where.values(), row -> row.getLong(1))) {
            count += bytes < maxBytes ? 1 : 0;
            bytes += size;
        }
        // Without payloads, the size of a row says nothing of its case's.
        List<Case> cases = new ArrayList<>();
        long left = maxBytes;
        for (Supplier<Case> row : database.query("SELECT *" + page + count, where.values(), this::read)) {
            if (left > 0) {
                Case found = row.get();
                cases.add(found);
                left -= found.body().text().length();
            }
        }
        return cases;
    }

    /** By reason. With a {@code tenant}, only its own. */
    public Map<String, Long> countOpen(@Nullable String tenant) {
        Where where = Where.ANY.and("tenant_id = ?", tenant);
        return database
                .query(
                        "SELECT reason, COUNT(*) FROM cases WHERE is_open AND " + where.sql() + " GROUP BY reason",
                        where.values(),
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The closed cases that follow the id {@code after}, without the approvals of tool calls. */
    public List<Case> closed(@Nullable String task, @Nullable String tenant, String after, int limit) {
        Where where = Where.ANY
                .and("case_id > ?", after)
                .and("task_type = ?", task)
                .and("tenant_id = ?", tenant)
                .and("reason <> ?", FailureReason.APPROVAL_REQUIRED);
        return database
                .query(
                        "SELECT * FROM cases WHERE NOT is_open AND " + where.sql() + " ORDER BY case_id LIMIT " + limit,
                        where.values(),
                        this::read)
                .stream()
                .map(Supplier::get)
                .toList();
    }

    public Optional<Case> byId(String caseId) {
        return database.query("SELECT * FROM cases WHERE case_id = ?", List.of(caseId), this::read).stream()
                .findAny()
                .map(Supplier::get);
    }

    /** Its body may have to come from Kafka, which is not waited for on a connection to the database. */
    private Supplier<Case> read(ResultSet row) throws SQLException {
        String id = row.getString("case_id");
        String runKey = row.getString("run_key");
        String tenant = row.getString("tenant_id");
        Instant openedAt = Columns.time(row, "opened_at");
        boolean isOpen = row.getBoolean("is_open");
        String body = row.getString("body");
        String place = row.getString("whole_at");
        return () -> new Case(id, runKey, tenant, openedAt, isOpen, payloads.triageCase(body, place));
    }
}
