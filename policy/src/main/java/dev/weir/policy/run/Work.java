package dev.weir.policy.run;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Price;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.protocol.Symptom;
import dev.weir.policy.run.RunState.Working;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One turn of a Run that is getting its answer. It keeps the accounts, and passes each message down to its Call. */
final class Work {
    private final Config config;
    private final Turn turn;
    private final Working state;
    private final Call call;

    Work(Config config, Turn turn, Working state) {
        this.config = config;
        this.turn = turn;
        this.state = state;
        this.call = state.answer().call();
    }

    static RunState begin(Config config, Turn turn, Execution execution, int serial) {
        Call first =
                Call.first(new Call.Aim(Purpose.DRAFT, null, execution.terms().modelProfile()), serial);
        return begin(config, turn, new Working(execution, History.EMPTY, new Answer(first, 0, 0), null));
    }

    static RunState begin(Config config, Turn turn, Working working) {
        return new Work(config, turn, working).step(working.answer().call(), CallMachine::seek);
    }

    RunState granted(Permit permit) {
        return step(call.granted(permit), CallMachine::proceed);
    }

    RunState inLine(RunMessage.InLine notice) {
        Answer answer = state.answer().with(call.inLine(new Call.Spot(notice.model(), notice.place())));
        return new Working(state.execution(), state.history(), answer, state.cancel());
    }

    RunState refused(RunMessage.Refused refusal) {
        return step(call, (calls, asking) -> calls.refused(asking, refusal));
    }

    RunState funded(BudgetMessage.Hold hold) {
        return step(call.funded(hold), CallMachine::proceed);
    }

    RunState unfunded(RunMessage.Unfunded refusal) {
        return step(
                refusal.waits() ? call.queuedAt(new Call.Spot(refusal.account(), turn.key())) : call,
                CallMachine::unfunded);
    }

    RunState resumed(long at) {
        return step(call, (calls, hopping) -> calls.resumed(hopping, at));
    }

    RunState woken() {
        return step(call, CallMachine::woken);
    }

    RunState outdated() {
        return step(call, CallMachine::startOver);
    }

    RunState givenBack() {
        return step(call, CallMachine::givenBack);
    }

    RunState lost(AttemptId id) {
        return classified(Classified.silent(
                id,
                Outcome.LOST,
                "The process that made the call died or was cut off.",
                call.flight().permit().notBefore(),
                Reply.Circumstance.UNANSWERED));
    }

    RunState classified(Classified reply) {
        Call.Flight flight = call.flight();
        History.Bill bill = bill(flight, reply);
        Holdings.settle(
                turn, flight, DeskMessage.Release.after(flight.permit(), reply), requireNonNullElse(bill.cost(), 0L));
        var attempt = new Attempt(
                flight.kind(),
                flight.permit().model(),
                reply.outcome(),
                reply.httpStatus(),
                reply.latencyMs(),
                reply.errors());
        new Diary(turn, state.execution()).attempted(attempt);
        History history = state.history().with(attempt, bill).withClockStarted(reply.startedAt());
        return advance(
                call.at(Call.Position.IDLE),
                history,
                scope -> new AnswerMachine(scope).classified(state.answer(), reply));
    }

    RunState commanded(Command command) {
        if (command.action() != RunMessage.Action.CANCEL || state.cancel() != null) {
            Execution.Retrial retrial = state.execution().retrial();
            String noCase = retrial == null ? "It has no open case." : "A retry by " + retrial.by() + " came first.";
            new Diary(turn, state.execution())
                    .refused(command, state.cancel() != null ? "It is being cancelled." : noCase);
            return state;
        }
        // What a job or a budget is about to answer must be settled first.
        return call.position().flight() != null
                ? new Working(state.execution(), state.history(), state.answer(), command)
                : abandon(call, state.history()).cancel(command);
    }

    /** A call that may have been billed without saying for what is charged all that was held for it. */
    private History.Bill bill(Call.Flight flight, Classified reply) {
        Model model = config.models().get(flight.permit().model());
        Price price = model == null ? null : model.price();
        Usage usage = reply.usage();
        if (usage != null) {
            return new History.Bill(usage, price == null ? null : Money.cost(price, usage), true);
        }
        boolean paid = reply.circumstance() == Reply.Circumstance.UNANSWERED
                || reply.draft() != null
                || reply.outcome() == Outcome.SUCCESS
                || reply.outcome() == Outcome.CRITIC_REJECTED;
        if (price == null || !paid) {
            return new History.Bill(Usage.NONE, price == null ? null : 0L, paid && !isFailedProbe(flight, reply));
        }
        long reserved = flight.quote().reserved();
        int written = reply.draft() == null ? 0 : reply.draft().shown().length() / Tokens.CHARS_PER_TOKEN;
        long cost = reserved > 0
                ? reserved
                : Money.cost(price, new Usage(state.execution().terms().promptTokens(), 0, written));
        return new History.Bill(Usage.NONE, cost, !isFailedProbe(flight, reply));
    }

    private static boolean isFailedProbe(Call.Flight flight, Classified reply) {
        return flight.permit().probe() && Symptom.of(reply) == Symptom.FAULT;
    }

    private RunState step(Call holding, BiFunction<CallMachine, Call, CallMachine.Progress> move) {
        return advance(
                holding,
                state.history(),
                scope -> new AnswerMachine(scope).follow(state.answer(), move.apply(new CallMachine(scope), holding)));
    }

    /** {@code holding} is the Call with all that it holds, to be released if the Run cannot go on. */
    private RunState advance(Call holding, History history, Function<Scope, AnswerMachine.Progress> move) {
        if (state.cancel() != null) {
            return abandon(holding, history).cancel(state.cancel());
        }
        Task task = config.tasks().get(state.execution().terms().taskType());
        if (task == null) {
            return abandon(holding, history).fail(FailureReason.UNKNOWN_TASK);
        }
        AnswerMachine.Progress progress = move.apply(new Scope(turn, config, task, state.execution(), history));
        Answer answer = progress.answer();
        var routing = new Routing(
                task,
                new Closing(config, turn, state.execution(), history, answer.drafts()),
                answer.call().serial());
        AnswerMachine.Accepted accepted = progress.accepted();
        if (accepted != null) {
            return routing.accept(
                    accepted.draft(), accepted.flags(), answer.call().aim().purpose() == Purpose.CRITIQUE);
        }
        if (progress.stop() != null) {
            return routing.giveUp(progress.stop());
        }
        boolean parked = answer.call().phase() == Call.Phase.PARKED;
        return new Working(state.execution(), parked ? history.withClockStarted(turn.now()) : history, answer, null);
    }

    private Closing abandon(Call holding, History history) {
        Holdings.release(turn, holding);
        return new Closing(
                config, turn, state.execution(), history, state.answer().drafts());
    }
}
