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
import dev.weir.model.TriageCase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The rows that a batch of records makes. */
final class Changes {
    private static final String ATTEMPT =
            "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String STEP = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String FEEDBACK =
            "UPDATE executions SET feedback_score = ?, feedback_comment = ? WHERE execution_id = ?";
    private static final String CASE =
            "INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, TRUE, ?, ?) ON CONFLICT (case_id) DO UPDATE SET is_open = TRUE";
    private static final String CASE_CLOSED = "UPDATE cases SET is_open = FALSE WHERE case_id = ?";
    private static final String DEAD_LETTER =
            "INSERT INTO dead_letters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String REPLAY = "INSERT INTO replays VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";

    private final Records records;
    private final boolean keepsPayloads;
    private final Map<String, ExecutionRow> executions = new LinkedHashMap<>();
    private final Map<Tallies.Slot, Counts> tallies = new HashMap<>();
    /** In the order in which they must run. */
    private final Map<String, List<List<?>>> rows = new LinkedHashMap<>();

    Changes(Records records, boolean keepsPayloads) {
        this.records = records;
        this.keepsPayloads = keepsPayloads;
        Stream.of(
                        ExecutionRow.UPSERT,
                        ExecutionRow.UPSERT_WITHOUT_RESULT,
                        ExecutionRow.INSERT_IF_ABSENT,
                        ATTEMPT,
                        STEP,
                        FEEDBACK,
                        CASE,
                        CASE_CLOSED,
                        DEAD_LETTER,
                        REPLAY)
                .forEach(sql -> rows.put(sql, new ArrayList<>()));
    }

    void add(Topic topic, ConsumerRecord<byte[], byte[]> record) {
        String key = new String(requireNonNullElse(record.key(), new byte[0]), UTF_8);
        switch (topic) {
            case EVENTS -> event(key, record, records.read(record.value(), Event.class));
            case CASES -> triageCase(key, record);
            case DLQ -> deadLetter(record, kept(records.read(record.value(), Result.class)));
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
        executions
                .values()
                .forEach(row -> requireNonNull(
                                rows.get(row.hasResult() ? ExecutionRow.UPSERT : ExecutionRow.UPSERT_WITHOUT_RESULT))
                        .add(row.values()));
        rows.forEach(database::updateEach);
        new Tallies(database).add(tallies);
    }

    private void event(String runKey, ConsumerRecord<byte[], byte[]> record, Event event) {
        String id = event.executionId();
        if (id == null) {
            return;
        }
        Event.Type type = requireNonNull(event.type());
        Attempt attempt = event.attempt();
        Result result = event.result();
        Event.Feedback feedback = event.feedback();
        if (attempt != null) {
            attempt(id, record.offset(), event, attempt);
        } else if (type != Event.Type.ACCEPTED && type != Event.Type.DISPATCHED && type != Event.Type.FINISHED) {
            String detail = result == null
                    ? event.detail()
                    : requireNonNull(result.failureReason()).label();
            // What follows a colon is a person's note or a check's error.
            add(
                    STEP,
                    id,
                    record.offset(),
                    requireNonNull(event.at()),
                    type,
                    event.model(),
                    detail == null || keepsPayloads ? detail : detail.replaceFirst("(?s): .*", ""),
                    event.until(),
                    event.commandId());
        }
        if (feedback != null) {
            add(FEEDBACK, feedback.score(), keepsPayloads ? feedback.comment() : null, id);
        } else if (type != Event.Type.DUPLICATE && type != Event.Type.COMMAND_REFUSED) {
            ExecutionRow row = executions.computeIfAbsent(id, absent -> new ExecutionRow(runKey, event));
            row.add(event);
            if (result != null) {
                row.reach(kept(result), place(record));
            }
            new Counting(tallies.computeIfAbsent(Tallies.Slot.of(event), slot -> new Counts()), keepsPayloads)
                    .count(event);
        }
    }

    private void attempt(String id, long offset, Event event, Attempt attempt) {
        Event.CallDetail call =
                requireNonNullElse(event.call(), new Event.CallDetail(Event.Step.ANSWER, 0, 0, null, null));
        add(
                ATTEMPT,
                id,
                offset,
                requireNonNull(event.at()),
                requireNonNull(attempt.kind()),
                requireNonNull(attempt.model()),
                requireNonNull(attempt.outcome()),
                attempt.httpStatus(),
                attempt.latencyMs(),
                attempt.errors().isEmpty() || !keepsPayloads ? "[]" : Json.text(attempt.errors()),
                call.step(),
                call.tokensIn(),
                call.tokensOut(),
                Columns.money(call.costUsd()),
                keepsPayloads ? call.output() : null);
    }

    private void triageCase(String caseId, ConsumerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            add(CASE_CLOSED, caseId);
            return;
        }
        byte[] json = records.json(record.value());
        Result result = kept(Json.read(json, Result.class));
        String runKey = new String(record.headers().lastHeader(Headers.RUN).value(), UTF_8);
        var row = new ExecutionRow(runKey, result, Instant.ofEpochMilli(record.timestamp()));
        row.reach(result, null);
        requireNonNull(rows.get(ExecutionRow.INSERT_IF_ABSENT)).add(row.values());
        add(
                CASE,
                caseId,
                runKey,
                result.requestId(),
                result.tenantId(),
                result.taskType(),
                requireNonNull(result.failureReason()),
                record.timestamp(),
                place(record),
                keepsPayloads ? new String(json, UTF_8) : Json.text(new TriageCase(result, null, List.of(), null)));
    }

    private void deadLetter(ConsumerRecord<byte[], byte[]> record, Result result) {
        String error = result.attempts().isEmpty()
                ? ""
                : String.join("; ", result.attempts().getLast().errors());
        add(
                DEAD_LETTER,
                record.partition(),
                record.offset(),
                requireNonNull(result.executionId()),
                requireNonNull(result.requestId()),
                result.tenantId(),
                result.taskType(),
                requireNonNull(result.failureReason()),
                result.model(),
                error.isEmpty() ? result.message() : error,
                record.timestamp());
    }

    private Result kept(Result result) {
        return keepsPayloads ? result : Payloads.stripped(result);
    }

    private @Nullable String place(ConsumerRecord<?, ?> record) {
        return keepsPayloads ? null : Payloads.place(record);
    }

    private void add(String sql, @Nullable Object... values) {
        requireNonNull(rows.get(sql)).add(Arrays.asList(values));
    }
}
