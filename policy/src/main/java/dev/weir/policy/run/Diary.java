package dev.weir.policy.run;

import com.google.common.base.Ascii;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes the events of one execution. */
record Diary(Turn turn, Execution execution) {
    void accepted(@Nullable String receipt) {
        Events.publish(turn, turn.key(), arrival(Event.Type.ACCEPTED, execution.id(), null, receipt, null));
    }

    /** It names the first request's execution, since that is whose result the caller gets. */
    void duplicate(@Nullable String receipt, RunState.Known first, boolean same) {
        Instant resultAt = first.resultAt() == null ? null : Instant.ofEpochMilli(first.resultAt());
        Events.publish(
                turn,
                turn.key(),
                arrival(
                        Event.Type.DUPLICATE,
                        first.executionId(),
                        same ? Event.REPEAT : Event.CONFLICT,
                        receipt,
                        resultAt));
    }

    void note(Event.Type type, @Nullable String model, @Nullable String detail) {
        write(type, model, detail, Machine.NEVER, null, null, null);
    }

    void waits(Event.Type type, String model, FailureReason reason, long until) {
        write(type, model, reason.label(), until, null, null, null);
    }

    void attempted(Attempt attempt) {
        write(Event.Type.ATTEMPTED, attempt.model(), null, Machine.NEVER, null, attempt, null);
    }

    void reached(Event.Type type, Result result) {
        write(type, null, null, Machine.NEVER, null, null, result);
    }

    void applied(RunMessage.Command command) {
        String words =
                command.action() == RunMessage.Action.APPROVE || command.text() == null ? "" : ": " + command.text();
        String edited = command.action() == RunMessage.Action.APPROVE && command.text() != null
                ? ", with an edited output"
                : command.arguments() != null ? ", with edited arguments" : "";
        write(
                Event.Type.COMMAND_APPLIED,
                null,
                command.action().label() + " by " + command.by() + edited + words,
                Machine.NEVER,
                command.id(),
                null,
                null);
    }

    /** For a Run with no open case. It answers the command itself if it does not take it. */
    boolean takesCancellation(RunMessage.Command command, RunMessage.@Nullable Command earlier) {
        if (earlier != null) {
            refused(command, "It is being cancelled.");
            return false;
        }
        if (command.action() != RunMessage.Action.CANCEL) {
            Execution.Pause pause = execution.pause();
            refused(command, pause == null ? "It has no open case." : "A decision by " + pause.by() + " came first.");
        }
        return command.action() == RunMessage.Action.CANCEL;
    }

    /** Likewise for a Run with an open case, where an approval may be at its checks. */
    boolean takesDecision(RunMessage.Command command, String caseId, RunMessage.@Nullable Command earlier) {
        if (earlier != null) {
            refused(command, "An approval by " + earlier.by() + " came first.");
            return false;
        }
        boolean forThisCase = command.action() == RunMessage.Action.CANCEL || caseId.equals(command.caseId());
        if (!forThisCase) {
            refused(command, "That is not the open case of this request.");
        }
        return forThisCase;
    }

    void refused(RunMessage.Command command, String why) {
        write(Event.Type.COMMAND_REFUSED, null, why, Machine.NEVER, command.id(), null, null);
    }

    /** Answers a command that found no execution to act on. */
    static void refused(Turn turn, RunMessage.Command command, String why) {
        Events.publish(
                turn,
                turn.key(),
                Events.about(turn, Event.Type.COMMAND_REFUSED, null, why, Machine.NEVER, command.id()));
    }

    private Event arrival(
            Event.Type type,
            String executionId,
            @Nullable String detail,
            @Nullable String receipt,
            @Nullable Instant resultAt) {
        Terms terms = execution.terms();
        return new Event(
                type,
                Instant.ofEpochMilli(turn.now()),
                executionId,
                terms.requestId(),
                terms.tenantId(),
                terms.taskType(),
                null,
                detail,
                null,
                receipt,
                execution.replayOf(),
                resultAt,
                null,
                null);
    }

    private void write(
            Event.Type type,
            @Nullable String model,
            @Nullable String detail,
            long until,
            @Nullable String commandId,
            @Nullable Attempt attempt,
            @Nullable Result result) {
        Terms terms = execution.terms();
        Events.publish(
                turn,
                turn.key(),
                new Event(
                        type,
                        Instant.ofEpochMilli(turn.now()),
                        execution.id(),
                        terms.requestId(),
                        terms.tenantId(),
                        terms.taskType(),
                        model,
                        detail == null ? null : Ascii.truncate(detail, 4_000, "…"),
                        until == Machine.NEVER ? null : Instant.ofEpochMilli(until),
                        commandId,
                        null,
                        null,
                        attempt,
                        result));
    }
}
