package dev.weir.policy.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** One turn of a Run, for one of its Calls. It keeps the accounts and passes each message down. What follows is up to the Call's owner. */
abstract sealed class CallTurn permits Work, ToolWork {
    final Config config;
    final Turn turn;
    final Execution execution;
    final History history;
    final Call call;

    CallTurn(Config config, Turn turn, Execution execution, History history, Call call) {
        this.config = config;
        this.turn = turn;
        this.execution = execution;
        this.history = history;
        this.call = call;
    }

    abstract RunState with(Call changed);

    /** {@code holding} is the Call with all that it holds, to be released if the Run cannot go on. */
    abstract RunState step(Call holding, BiFunction<CallMachine, Call, CallMachine.Progress> move);

    /** The Call's permit and money are settled, and {@code billed} has the attempt. */
    abstract RunState replied(History billed, Classified reply);

    final RunState granted(Permit permit) {
        return step(call.granted(permit), CallMachine::proceed);
    }

    final RunState inLine(RunMessage.InLine notice) {
        return with(call.inLine(new Call.Spot(notice.model(), notice.place())));
    }

    final RunState refused(RunMessage.Refused refusal) {
        return step(call, (calls, asking) -> calls.refused(asking, refusal));
    }

    final RunState funded(BudgetMessage.Hold hold) {
        return step(call.funded(hold), CallMachine::proceed);
    }

    final RunState unfunded(RunMessage.Unfunded refusal) {
        return step(
                refusal.waits() ? call.queuedAt(new Call.Spot(refusal.account(), turn.key())) : call,
                CallMachine::unfunded);
    }

    final RunState resumed(long at) {
        return step(call, (calls, hopping) -> calls.resumed(hopping, at));
    }

    final RunState woken() {
        return step(call, CallMachine::woken);
    }

    final RunState outdated() {
        return step(call, CallMachine::startOver);
    }

    final RunState givenBack() {
        return step(call, CallMachine::givenBack);
    }

    final RunState lost(AttemptId id) {
        return classified(Classified.silent(
                id,
                Outcome.LOST,
                "The process that made the call died or was cut off.",
                call.flight().permit().notBefore(),
                Reply.Circumstance.UNANSWERED));
    }

    final RunState classified(Classified reply) {
        Call.Flight flight = call.flight();
        Purpose purpose = call.aim().purpose();
        var billing = new Billing(config, execution, flight, reply);
        History.Bill bill = purpose == Purpose.TOOL ? billing.ofTool() : billing.ofModel();
        Holdings.settle(
                turn, flight, DeskMessage.Release.after(flight.permit(), reply), requireNonNullElse(bill.cost(), 0L));
        var diary = new Diary(turn, execution);
        History billed = history.charged(bill).withClockStarted(reply.startedAt());
        if (purpose.embeds()) {
            diary.note(
                    Event.Type.MEMORY_USED,
                    flight.permit().model(),
                    String.join(": ", Iterables.concat(List.of(reply.outcome().label()), reply.errors())));
            return replied(billed, reply);
        }
        var attempt = new Attempt(
                flight.kind(),
                flight.permit().model(),
                reply.outcome(),
                reply.httpStatus(),
                reply.latencyMs(),
                reply.errors());
        diary.attempted(
                attempt,
                step(),
                bill,
                reply.draft() != null ? reply.draft().asWritten() : Objects.toString(reply.product(), null));
        return replied(billed.with(attempt, bill.paid()), reply);
    }

    private Event.Step step() {
        Task task = config.task(execution.terms().taskType());
        return switch (call.aim().purpose()) {
            case TOOL -> Event.Step.TOOL;
            case CRITIQUE -> Event.Step.CRITIC;
            case REPAIR -> Event.Step.REPAIR;
            default ->
                task == null || task.agent() == null
                        ? Event.Step.ANSWER
                        : history.trail().reducing() ? Event.Step.REDUCER : Event.Step.PLANNER;
        };
    }
}
