package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.client.Records;
import dev.weir.client.Topic;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.model.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The rows that a batch of records makes. An execution's row is written once for all of its events in the batch. */
final class Changes {
    private static final String EXECUTION = """
            INSERT INTO executions (execution_id, run_key, request_id, tenant_id, task_type, replay_of, receipt, accepted_at, status, calling, result, updated_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (execution_id) DO UPDATE SET task_type = excluded.task_type, receipt = COALESCE(executions.receipt, excluded.receipt), status = COALESCE(excluded.status, executions.status),
              calling = excluded.calling, result = COALESCE(excluded.result, executions.result), updated_at = excluded.updated_at""";
    /** An open case may be older than every event that the topic still has. */
    private static final String IN_REVIEW = """
            INSERT INTO executions (execution_id, run_key, request_id, tenant_id, task_type, replay_of, accepted_at, status, result, updated_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""";

    private static final String ATTEMPT =
            "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String STEP = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String CASE =
            "INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, TRUE, ?) ON CONFLICT (case_id) DO UPDATE SET is_open = TRUE";
    private static final String CASE_CLOSED = "UPDATE cases SET is_open = FALSE WHERE case_id = ?";
    private static final String DEAD_LETTER =
            "INSERT INTO dead_letters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String REPLAY = "INSERT INTO replays VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";

    private final Records records;
    private final Map<String, Progress> executions = new LinkedHashMap<>();

    /** In the order in which they must run. */
    private final Map<String, List<List<?>>> rows = new LinkedHashMap<>();

    private static final class Progress {
        private final String runKey;
        private final Event first;
        private Event last;
        private @Nullable String status;
        private @Nullable String result;

        Progress(String runKey, Event first) {
            this.runKey = runKey;
            this.first = first;
            this.last = first;
        }

        List<?> row() {
            boolean accepted = first.type() == Event.Type.ACCEPTED;
            return Arrays.asList(
                    first.executionId(),
                    runKey,
                    first.requestId(),
                    first.tenantId(),
                    last.taskType(),
                    first.replayOf(),
                    accepted ? first.commandId() : null,
                    first.at(),
                    status,
                    last.type() == Event.Type.DISPATCHED ? last.model() : null,
                    result,
                    last.at());
        }
    }

    Changes(Records records) {
        this.records = records;
        Stream.of(IN_REVIEW, ATTEMPT, STEP, CASE, CASE_CLOSED, DEAD_LETTER, REPLAY)
                .forEach(sql -> rows.put(sql, new ArrayList<>()));
    }

    void add(Topic topic, ConsumerRecord<byte[], byte[]> record) {
        String key = new String(requireNonNullElse(record.key(), new byte[0]), UTF_8);
        switch (topic) {
            case EVENTS -> event(key, record.offset(), records.read(record.value(), Event.class));
            case CASES -> triageCase(key, record);
            case DLQ -> deadLetter(record, records.read(record.value(), Result.class));
            default -> {
                Event mark = records.read(record.value(), Event.class);
                add(
                        REPLAY,
                        key,
                        requireNonNull(mark.commandId()),
                        requireNonNull(mark.detail()),
                        requireNonNull(mark.at()));
            }
        }
    }

    void write(Database database) {
        database.updateEach(
                EXECUTION, executions.values().stream().map(Progress::row).toList());
        rows.forEach(database::updateEach);
    }

    private void event(String runKey, long offset, Event event) {
        String id = event.executionId();
        if (id == null) {
            return;
        }
        Attempt attempt = event.attempt();
        if (attempt != null) {
            add(
                    ATTEMPT,
                    id,
                    offset,
                    event.at(),
                    attempt.kind(),
                    attempt.model(),
                    attempt.outcome(),
                    attempt.httpStatus(),
                    attempt.latencyMs(),
                    attempt.errors().isEmpty() ? "[]" : text(attempt.errors()));
        } else if (event.type() != Event.Type.ACCEPTED
                && event.type() != Event.Type.DISPATCHED
                && event.type() != Event.Type.FINISHED) {
            String detail = event.result() == null
                    ? event.detail()
                    : requireNonNull(event.result().failureReason()).label();
            add(STEP, id, offset, event.at(), event.type(), event.model(), detail, event.until(), event.commandId());
        }
        if (event.type() != Event.Type.DUPLICATE && event.type() != Event.Type.COMMAND_REFUSED) {
            Progress progress = executions.computeIfAbsent(id, absent -> new Progress(runKey, event));
            progress.last = event;
            if (event.result() != null) {
                progress.status = event.result().status().label();
                progress.result = text(event.result());
            } else if (event.type() == Event.Type.ACCEPTED || event.type() == Event.Type.COMMAND_APPLIED) {
                progress.status = Execution.PENDING;
            }
        }
    }

    private void triageCase(String caseId, ConsumerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            add(CASE_CLOSED, caseId);
            return;
        }
        byte[] json = records.json(record.value());
        Result result = Json.read(json, Result.class);
        String runKey = new String(record.headers().lastHeader(Headers.RUN).value(), UTF_8);
        add(
                IN_REVIEW,
                result.executionId(),
                runKey,
                result.requestId(),
                result.tenantId(),
                result.taskType(),
                result.replayOf(),
                record.timestamp() - result.latencyMs(),
                result.status(),
                text(result),
                record.timestamp());
        add(
                CASE,
                caseId,
                runKey,
                result.requestId(),
                result.tenantId(),
                result.taskType(),
                result.failureReason(),
                record.timestamp(),
                new String(json, UTF_8));
    }

    private void deadLetter(ConsumerRecord<byte[], byte[]> record, Result result) {
        String error = result.attempts().isEmpty()
                ? ""
                : String.join(
                        "; ",
                        result.attempts().get(result.attempts().size() - 1).errors());
        add(
                DEAD_LETTER,
                record.partition(),
                record.offset(),
                result.executionId(),
                result.requestId(),
                result.tenantId(),
                result.taskType(),
                requireNonNull(result.failureReason()),
                result.model(),
                error.isEmpty() ? result.message() : error,
                record.timestamp());
    }

    private void add(String sql, @Nullable Object... values) {
        requireNonNull(rows.get(sql)).add(Arrays.asList(values));
    }

    private static String text(Object value) {
        return new String(Json.bytes(value), UTF_8);
    }
}
