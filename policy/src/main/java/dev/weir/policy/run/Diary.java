package dev.weir.policy.run;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.policy.conversation.Simplification;
import dev.weir.policy.machine.EventBuilder;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import org.jspecify.annotations.Nullable;

/** Writes the events of one execution. */
record Diary(Turn turn, Execution execution) {
    private static final int LONGEST_OUTPUT = 8_000;

    void accepted(RunMessage.Submit submit) {
        Terms terms = execution.terms();
        event(Event.Type.ACCEPTED)
                .command(submit.receipt())
                .replayOf(execution.replayOf())
                .with(new Event.Entry(submit.trigger(), terms.inputHash(), terms.userId(), terms.sessionId()))
                .publish();
    }

    /** It names the first request's execution, since that is whose result the caller gets. */
    void duplicate(@Nullable String receipt, RunState.Known first, boolean same) {
        event(Event.Type.DUPLICATE, first.executionId())
                .detail(same ? Event.REPEAT : Event.CONFLICT)
                .command(receipt)
                .replayOf(execution.replayOf())
                .resultAt(first.resultAt())
                .publish();
    }

    void note(Event.Type type, @Nullable String model, @Nullable String detail) {
        event(type).model(model).detail(detail).publish();
    }

    void waits(Event.Type type, String model, FailureReason reason, long until) {
        event(type).model(model).detail(reason.label()).until(until).publish();
    }

    /** What a chore wrote is memory, which must be possible to forget. */
    void attempted(Attempt attempt, Event.Step step, History.Bill bill, @Nullable String output) {
        String shown = output == null || execution.nature().chore() != null
                ? null
                : Simplification.atMost(output, LONGEST_OUTPUT);
        traced(event(Event.Type.ATTEMPTED)
                .with(
                        attempt,
                        new Event.CallDetail(
                                step,
                                bill.usage().input(),
                                bill.usage().output(),
                                bill.cost() == null ? null : Money.toUsd(bill.cost()),
                                shown)));
    }

    Event reached(Event.Type type, Result result) {
        return traced(event(type)
                .detail(execution.reviewed() ? Event.AFTER_REVIEW : null)
                .with(result));
    }

    void applied(RunMessage.Command command) {
        String words =
                command.action() == RunMessage.Action.APPROVE || command.text() == null ? "" : ": " + command.text();
        String edited = command.action() == RunMessage.Action.APPROVE && command.text() != null
                ? ", with an edited output"
                : command.arguments() != null ? ", with edited arguments" : "";
        event(Event.Type.COMMAND_APPLIED)
                .detail(command.action().label() + " by " + command.by() + edited + words)
                .command(command.id())
                .publish();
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
        event(Event.Type.COMMAND_REFUSED).detail(why).command(command.id()).publish();
    }

    /** Answers a command that found no execution to act on. */
    static void refused(Turn turn, RunMessage.Command command, String why) {
        new EventBuilder(turn, Event.Type.COMMAND_REFUSED)
                .detail(why)
                .command(command.id())
                .publish();
    }

    private Event traced(EventBuilder builder) {
        Event event = builder.build();
        Events.publish(turn, turn.key(), event, execution.origin().headers());
        return event;
    }

    private EventBuilder event(Event.Type type) {
        return event(type, execution.id());
    }

    private EventBuilder event(Event.Type type, String executionId) {
        Terms terms = execution.terms();
        return new EventBuilder(turn, type).of(executionId, terms.requestId(), terms.tenantId(), terms.taskType());
    }
}
