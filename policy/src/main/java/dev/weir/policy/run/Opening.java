package dev.weir.policy.run;

import dev.weir.model.FailureReason;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Backoff;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.memory.Recollection;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import org.jspecify.annotations.Nullable;

/** Starts an execution: once its session's turn has come, and its request is known to be sound or not. */
record Opening(Config config, Turn turn, Execution execution) {
    private static final long LONGEST_PAUSE_MS = 30_000;

    RunState submitted(RunMessage.Submit submit) {
        if (execution.place() == null) {
            return submit.unvetted() ? vet(0) : begin(submit.refusal());
        }
        Task task = config.taskOf(execution.terms().taskType());
        return new RunState.InSession(
                execution,
                submit.unvetted(),
                task == null
                        ? Machine.NEVER
                        : new Allowance(task, execution, History.atStartOf(execution)).waitsForOthersUntil(turn.now()));
    }

    RunState admitted(RunState.InSession state, Recollection memory) {
        new Dossier(turn.rows()).keep(memory);
        return state.unvetted() ? vet(0) : begin(null);
    }

    /** Hands the checks that were too slow for intake to an executor. */
    RunState vet(int misses) {
        Terms terms = execution.terms();
        turn.send(
                Turn.Hop.ATTEMPTS,
                turn.partition(),
                turn.key(),
                new Job.Vet(
                        new AttemptId(execution.id(), 0),
                        terms.taskType(),
                        terms.requestId(),
                        new Dossier(turn.rows()).request()));
        return new RunState.Unvetted(execution, misses, Machine.NEVER);
    }

    /** After an executor had no room for the job, or died. */
    RunState vetLater(int misses) {
        return new RunState.Unvetted(
                execution, misses + 1, turn.now() + Backoff.pause(misses, LONGEST_PAUSE_MS, turn.random()));
    }

    RunState vetted(RunMessage.Vetted vetted) {
        return new Opening(config, turn, execution.under(vetted.terms(), config)).begin(vetted.refusal());
    }

    RunState expired() {
        Task task = config.taskOf(execution.terms().taskType());
        return task == null
                ? closing().fail(FailureReason.UNKNOWN_TASK)
                : new Routing(task, closing(), 0).giveUp(Stop.exhausted(FailureReason.DEADLINE_EXCEEDED));
    }

    RunState commanded(RunState state, RunMessage.Command command) {
        return new Diary(turn, execution).takesCancellation(command, null)
                ? closing().cancel(command)
                : state;
    }

    Closing closing() {
        return new Closing(config, turn, execution, History.atStartOf(execution), 0);
    }

    private RunState begin(RunMessage.@Nullable Refusal refusal) {
        if (refusal != null) {
            return closing().refuse(refusal);
        }
        History history = History.atStartOf(execution);
        if (history.trail().steps() > 0) {
            return new Router(config, turn, execution, history, 0).carryOn();
        }
        Task task = config.task(execution.terms().taskType());
        return task != null && task.cacheTtl() != null && execution.cacheKey() != null
                ? Consultation.begin(task, closing(), 0, task.cacheTtl(), null)
                : Work.begin(config, turn, execution, history, 0);
    }
}
