package dev.weir.policy.run;

import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.gate.Desk;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.run.RunState.Working;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One turn of a Run that is getting an answer from a model: its only one, or an agent's next. */
final class Work extends CallTurn {
    private final Working state;

    Work(Config config, Turn turn, Working state) {
        super(config, turn, state.execution(), state.history(), state.answer().call());
        this.state = state;
    }

    /** Asks for the next answer, after recalling the past if it is the execution's first. */
    static RunState begin(Config config, Turn turn, Execution execution, History history, int serial) {
        Task task = config.task(execution.terms().taskType());
        Trail trail = history.trail();
        Purpose purpose = Purpose.DRAFT;
        if (execution.nature().chore() == Chore.KEEP) {
            purpose = Purpose.MEMORISE;
        } else if (task != null
                && trail.steps() == execution.nature().inheritedSteps()
                && new Remembrance(task, turn, execution).prepareRecall()) {
            purpose = Purpose.RECALL;
        }
        var aim = new Call.Aim(
                purpose,
                null,
                trail.stage() != null ? trail.stage() : execution.terms().modelProfile());
        return begin(config, turn, execution, history, new Answer(Call.first(aim, serial), 0, 0));
    }

    static RunState begin(Config config, Turn turn, Execution execution, History history, Answer answer) {
        Task task = config.task(execution.terms().taskType());
        Agent agent = task == null ? null : task.agent();
        History planning = agent == null
                ? history
                : history.along(history.trail()
                        .planning(agent.tools().stream()
                                .filter(tool -> isShut(config, turn, tool))
                                .toList()));
        return new Work(config, turn, new Working(execution, planning, answer, null))
                .step(answer.call(), CallMachine::seek);
    }

    private static boolean isShut(Config config, Turn turn, String tool) {
        return config.withFallback(tool).stream()
                .map(each -> turn.peek(Desk.class, each.name()))
                .allMatch(desk -> desk != null && desk.isShut(turn.now()));
    }

    RunState commanded(Command command) {
        if (!new Diary(turn, execution).takesCancellation(command, state.cancel())) {
            return state;
        }
        // What a job or a budget is about to answer must be settled first.
        return call.position().flight() != null
                ? new Working(execution, history, state.answer(), command)
                : abandon(call, history).cancel(command);
    }

    @Override
    RunState with(Call changed) {
        return new Working(execution, history, state.answer().with(changed), state.cancel());
    }

    @Override
    RunState step(Call holding, BiFunction<CallMachine, Call, CallMachine.Progress> move) {
        return advance(
                holding,
                history,
                scope -> new AnswerMachine(scope).follow(state.answer(), move.apply(new CallMachine(scope), holding)));
    }

    @Override
    RunState replied(History billed, Classified reply) {
        Command cancel = state.cancel();
        if (cancel != null && Command.TO_BE_RESUMED.equals(cancel.text()) && isLastWord(reply)) {
            // Resuming would pay for the same answer again.
            new Diary(turn, execution).refused(cancel, "It has been answered.");
            return new Work(config, turn, new Working(execution, history, state.answer(), null)).replied(billed, reply);
        }
        Call idle = call.at(Call.Position.IDLE);
        if (reply.outcome() == Outcome.SUCCESS
                && reply.draft() == null
                && call.aim().purpose().byAuthor()) {
            return advance(
                    idle,
                    billed.along(billed.trail().handedOver(call.stage())).withCallsRenewed(),
                    scope -> new AnswerMachine(scope).reduce(state.answer()));
        }
        return advance(idle, billed, scope -> new AnswerMachine(scope).classified(state.answer(), reply));
    }

    /** Whether the request needs no other call after this reply. */
    private boolean isLastWord(Classified reply) {
        Task task = config.task(execution.terms().taskType());
        Draft draft = reply.draft();
        return reply.outcome() == Outcome.SUCCESS
                && draft != null
                && draft.kind() != Draft.Kind.PROPOSAL
                && task != null
                && task.critic() == null;
    }

    private RunState advance(Call holding, History latest, Function<Scope, AnswerMachine.Progress> move) {
        if (state.cancel() != null) {
            return abandon(holding, latest).cancel(state.cancel());
        }
        Task task = config.task(execution.terms().taskType());
        if (task == null) {
            return abandon(holding, latest).fail(FailureReason.UNKNOWN_TASK);
        }
        AnswerMachine.Progress progress = move.apply(new Scope(turn, config, task, execution, latest));
        Answer answer = progress.answer();
        var routing = new Routing(
                task,
                new Closing(config, turn, execution, latest, answer.drafts()),
                answer.call().serial());
        AnswerMachine.Accepted accepted = progress.accepted();
        if (accepted != null) {
            return accepted.draft().kind() == Draft.Kind.PROPOSAL
                    ? routing.act(accepted.draft(), null)
                    : routing.accept(
                            accepted.draft(),
                            accepted.flags(),
                            answer.call().aim().purpose() == Purpose.CRITIQUE);
        }
        if (progress.stop() != null) {
            return routing.giveUp(progress.stop());
        }
        boolean parked = answer.call().phase() == Call.Phase.PARKED;
        return new Working(execution, parked ? latest.withClockStarted(turn.now()) : latest, answer, null);
    }

    private Closing abandon(Call holding, History latest) {
        Holdings.release(turn, holding);
        return new Closing(config, turn, execution, latest, state.answer().drafts());
    }
}
