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
        if (!write(type, null, null, Machine.NEVER, null, null, result)) {
            note(type, null, result.status().label());
        }
    }

    void applied(RunMessage.Command command) {
        write(Event.Type.COMMAND_APPLIED, null, command.text(), Machine.NEVER, command.id(), null, null);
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

    private boolean write(
            Event.Type type,
            @Nullable String model,
            @Nullable String detail,
            long until,
            @Nullable String commandId,
            @Nullable Attempt attempt,
            @Nullable Result result) {
        Terms terms = execution.terms();
        return Events.publish(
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
                        attempt,
                        result));
    }
}
