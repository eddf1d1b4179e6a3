package dev.weir.ledger;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one batch tells of an execution, to be written once for all of its events there. */
final class ExecutionRow {
    /** Set by whichever event knows them. */
    private static final List<String> LEARNED = List.of(
            "user_id",
            "session_id",
            "receipt",
            "triggered_by",
            "input_hash",
            "status",
            "planner_model",
            "reducer_model");

    private static final List<String> OF_RESULT = List.of(
            "prompt_version",
            "primary_model",
            "fallback_model",
            "fallback_depth",
            "tools",
            "tokens_in",
            "tokens_out",
            "cost",
            "primary_latency_ms",
            "latency_ms",
            "validation_status",
            "failure_reason",
            "needed_review",
            "whole_at",
            "result");

    private static final List<String> ALL = Stream.of(
                    List.of(
                            "execution_id",
                            "run_key",
                            "request_id",
                            "tenant_id",
                            "replay_of",
                            "accepted_at",
                            "task_type",
                            "updated_at",
                            "calling"),
                    LEARNED,
                    OF_RESULT)
            .flatMap(List::stream)
            .toList();

    static final String UPSERT = insert(ALL) + "DO UPDATE SET " + updates(OF_RESULT);

    static final String UPSERT_WITHOUT_RESULT =
            insert(ALL.subList(0, ALL.size() - OF_RESULT.size())) + "DO UPDATE SET " + updates(List.of());

    static final String INSERT_IF_ABSENT = insert(ALL) + "DO NOTHING";

    private final String runKey;
    private final String id;
    private final @Nullable String requestId;
    private final @Nullable String tenantId;
    private final @Nullable String replayOf;
    private final Instant acceptedAt;
    private @Nullable String task;
    private Instant updatedAt;
    private @Nullable String calling;
    private @Nullable String receipt;
    private Event.@Nullable Entry entry;
    private @Nullable String status;
    private @Nullable String planner;
    private @Nullable String reducer;
    private @Nullable Result result;
    private @Nullable String wholeAt;

    private record ToolTime(String tool, Outcome outcome, long durationMs) {}

    ExecutionRow(String runKey, Event first) {
        this(
                runKey,
                requireNonNull(first.executionId()),
                requireNonNull(first.requestId()),
                first.tenantId(),
                first.replayOf(),
                first.at());
    }

    /** For an open case, which may be older than every event that the topic still has. */
    ExecutionRow(String runKey, Result pending, Instant at) {
        this(
                runKey,
                requireNonNull(pending.executionId()),
                requireNonNull(pending.requestId()),
                pending.tenantId(),
                pending.replayOf(),
                at.minusMillis(pending.latencyMs()));
        this.task = pending.taskType();
        this.updatedAt = at;
    }

    private ExecutionRow(
            String runKey,
            String id,
            String requestId,
            @Nullable String tenantId,
            @Nullable String replayOf,
            Instant acceptedAt) {
        this.runKey = runKey;
        this.id = id;
        this.requestId = requestId;
        this.tenantId = tenantId;
        this.replayOf = replayOf;
        this.acceptedAt = requireNonNull(acceptedAt);
        this.updatedAt = acceptedAt;
    }

    void add(Event event) {
        task = event.taskType();
        updatedAt = event.at();
        calling = event.type() == Event.Type.DISPATCHED ? event.model() : null;
        if (event.type() == Event.Type.ACCEPTED) {
            receipt = event.commandId();
            entry = event.entry();
        }
        if (event.type() == Event.Type.ACCEPTED || event.type() == Event.Type.COMMAND_APPLIED) {
            status = Execution.PENDING;
        }
        Event.Step step = event.call() == null ? null : event.call().step();
        planner = step == Event.Step.PLANNER ? event.model() : planner;
        reducer = step == Event.Step.REDUCER ? event.model() : reducer;
    }

    /** {@code place} is where the whole result is, if this one is stripped. */
    void reach(Result latest, @Nullable String place) {
        status = latest.status().label();
        result = latest;
        wholeAt = place;
    }

    boolean hasResult() {
        return result != null;
    }

    List<@Nullable Object> values() {
        List<@Nullable Object> values = new ArrayList<>(ALL.size());
        Collections.addAll(
                values,
                id,
                runKey,
                requestId,
                tenantId,
                replayOf,
                acceptedAt,
                task,
                updatedAt,
                calling,
                result != null ? result.userId() : entry == null ? null : entry.userId(),
                result != null ? result.sessionId() : entry == null ? null : entry.sessionId(),
                receipt,
                entry == null ? null : entry.trigger(),
                entry == null ? null : entry.inputHash(),
                status,
                planner,
                reducer);
        if (result != null) {
            addValues(result, values);
        }
        return values;
    }

    private void addValues(Result latest, List<@Nullable Object> values) {
        List<ToolTime> tools = new ArrayList<>();
        long primaryMs = 0;
        for (Attempt attempt : latest.attempts()) {
            if (attempt.kind() == Attempt.Kind.TOOL) {
                tools.add(new ToolTime(attempt.model(), attempt.outcome(), attempt.latencyMs()));
            } else if (attempt.kind() != Attempt.Kind.CRITIC && attempt.model().equals(latest.primaryModel())) {
                primaryMs += attempt.latencyMs();
            }
        }
        Collections.addAll(
                values,
                latest.promptVersion(),
                latest.primaryModel(),
                latest.fallbackUsed() ? latest.model() : null,
                latest.fallbackDepth(),
                tools.isEmpty() ? null : Json.text(tools),
                latest.tokensIn(),
                latest.tokensOut(),
                Columns.money(latest.costUsd()),
                primaryMs,
                latest.latencyMs(),
                latest.validationStatus(),
                latest.failureReason(),
                latest.humanReviewRequired(),
                wholeAt,
                Json.text(latest));
    }

    private static String insert(List<String> columns) {
        return "INSERT INTO executions (" + String.join(", ", columns) + ") VALUES ("
                + String.join(", ", Collections.nCopies(columns.size(), "?")) + ") ON CONFLICT (execution_id) ";
    }

    private static String updates(List<String> replaced) {
        return Stream.concat(
                        Stream.concat(Stream.of("task_type", "updated_at", "calling"), replaced.stream())
                                .map(column -> column + " = excluded." + column),
                        LEARNED.stream().map(column -> "%s = COALESCE(excluded.%<s, executions.%<s)".formatted(column)))
                .collect(Collectors.joining(", "));
    }
}
