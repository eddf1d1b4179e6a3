package dev.weir.policy.run;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Backoff;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import org.jspecify.annotations.Nullable;

/** Starts an execution, once its request is known to be sound or not. */
record Opening(Config config, Turn turn, Execution execution) {
    private static final long LONGEST_PAUSE_MS = 30_000;

    RunState begin(RunMessage.@Nullable Refusal refusal) {
        if (refusal != null) {
            return closing().refuse(refusal);
        }
        Task task = config.tasks().get(execution.terms().taskType());
        return task != null && task.cacheTtl() != null && execution.cacheKey() != null
                ? Consultation.begin(task, closing(), 0, task.cacheTtl(), null)
                : Work.begin(config, turn, execution, 0);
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

    RunState commanded(RunState.Unvetted state, RunMessage.Command command) {
        if (command.action() == RunMessage.Action.CANCEL) {
            return closing().cancel(command);
        }
        new Diary(turn, execution).refused(command, "It has no open case.");
        return state;
    }

    Closing closing() {
        return new Closing(config, turn, execution, History.EMPTY, 0);
    }
}
