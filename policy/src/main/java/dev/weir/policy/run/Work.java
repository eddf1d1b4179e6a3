package dev.weir.policy.run;

import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.RiskLevel;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Price;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.run.RunState.Working;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One turn of a Run that is getting its answer. It keeps the accounts, and decides where the request ends. */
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

    static RunState begin(Config config, Turn turn, Execution execution) {
        var answer = new Answer(Call.first(execution.terms().modelProfile()), 0, 0);
        return new Work(config, turn, new Working(execution, History.EMPTY, answer, null)).step(CallMachine::seek);
    }

    RunState granted(Permit permit) {
        if (task() == null) {
            turn.tell(permit.model(), DeskMessage.Release.unused(permit));
        }
        return step((calls, asking) -> calls.granted(asking, permit));
    }

    RunState refused(RunMessage.Refused refusal) {
        return step((calls, asking) -> calls.refused(asking, refusal));
    }

    RunState resumed(long at) {
        return step((calls, hopping) -> calls.resumed(hopping, at));
    }

    RunState woken() {
        return step(CallMachine::woken);
    }

    RunState givenBack() {
        Permit permit = call.flight().permit();
        turn.tell(permit.model(), DeskMessage.Release.unused(permit));
        return step((calls, flying) -> calls.seek(flying.at(Call.idle())));
    }

    RunState lost(AttemptId id) {
        return classified(Classified.silent(
                id,
                Outcome.LOST,
                "The process that made the call died or was cut off.",
                call.flight().sentAt(),
                Reply.Circumstance.UNANSWERED));
    }

    RunState classified(Classified reply) {
        Call.Flight flight = call.flight();
        String model = flight.permit().model();
        turn.tell(model, new DeskMessage.Release(flight.permit(), reply.outcome(), reply.waitMs()));
        var attempt = new Attempt(
                flight.kind(), model, reply.outcome(), reply.httpStatus(), reply.latencyMs(), reply.errors());
        new Diary(turn, state.execution()).attempted(attempt);
        History history = state.history().with(attempt, bill(flight, reply)).withClockStarted(reply.startedAt());
        return advance(history, scope -> new AnswerMachine(scope).classified(state.answer(), reply));
    }

    RunState commanded(Command command) {
        if (command.action() != RunMessage.Action.CANCEL || state.cancel() != null) {
            new Diary(turn, state.execution())
                    .refused(command, state.cancel() != null ? "It is being cancelled." : "It has no open case.");
            return state;
        }
        // A job that is out has been paid for, and its permit comes back only with its outcome.
        return call.phase() == Call.Phase.CALLING
                ? new Working(state.execution(), state.history(), state.answer(), command)
                : abandon(state.history()).cancel(command);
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
            return new History.Bill(Usage.NONE, price == null ? null : 0L, paid);
        }
        long reserved = flight.quote().reserved();
        var prompt = new Usage(state.execution().terms().payloadBytes() / 4 + 1, 0, 0);
        return new History.Bill(Usage.NONE, reserved > 0 ? reserved : Money.cost(price, prompt), true);
    }

    private RunState step(BiFunction<CallMachine, Call, CallMachine.Progress> move) {
        return advance(
                state.history(),
                scope -> new AnswerMachine(scope).follow(state.answer(), move.apply(new CallMachine(scope), call)));
    }

    private RunState advance(History history, Function<Scope, AnswerMachine.Progress> move) {
        Task task = task();
        if (state.cancel() != null) {
            return abandon(history).cancel(state.cancel());
        }
        if (task == null) {
            return abandon(history).fail(FailureReason.UNKNOWN_TASK);
        }
        AnswerMachine.Progress progress = move.apply(new Scope(turn, config, task, state.execution(), history));
        Answer answer = progress.answer();
        var closing = new Closing(config, turn, state.execution(), history, answer.drafts());
        if (progress.accepted() != null) {
            return accept(task, closing, answer, progress.accepted());
        }
        if (progress.stop() != null) {
            return giveUp(task, closing, answer, progress.stop());
        }
        boolean parked = answer.call().phase() == Call.Phase.PARKED;
        return new Working(state.execution(), parked ? history.withClockStarted(turn.now()) : history, answer, null);
    }

    private RunState accept(Task task, Closing closing, Answer answer, AnswerMachine.Accepted accepted) {
        Draft draft = accepted.draft();
        Terms terms = state.execution().terms();
        boolean risky = terms.riskLevel() == RiskLevel.HIGH
                && Standing.of(task, terms, draft.model()).depth() > 0;
        if (!draft.needsReview() && !risky) {
            return closing.succeed(draft, accepted.flags());
        }
        // An answer that went before the critic is in the dossier already.
        Closing withDraft = answer.call().aim().purpose() == Purpose.CRITIQUE ? closing : closing.adding(draft);
        return withDraft.openCase(
                FailureReason.REVIEW_REQUIRED, accepted.flags(), answer.call().serial());
    }

    private static RunState giveUp(Task task, Closing closing, Answer answer, Stop stop) {
        Stop.Exit exit = stop.exit();
        if (exit == Stop.Exit.EXHAUSTED) {
            exit = answer.drafts() > 0 ? Stop.Exit.TRIAGE : Stop.Exit.DEGRADE;
        }
        if (exit == Stop.Exit.TRIAGE) {
            return closing.openCase(stop.reason(), List.of(), answer.call().serial());
        }
        return exit == Stop.Exit.DEGRADE && task.degrade() != null
                ? closing.degrade(task.degrade(), stop.reason())
                : closing.fail(stop.reason());
    }

    private Closing abandon(History history) {
        CallMachine.abandon(turn, call);
        return new Closing(
                config, turn, state.execution(), history, state.answer().drafts());
    }

    /** Null if the task has left the configuration since the request was accepted. */
    private @Nullable Task task() {
        return config.tasks().get(state.execution().terms().taskType());
    }
}
