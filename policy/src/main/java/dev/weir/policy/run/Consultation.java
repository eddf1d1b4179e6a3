package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.run.RunState.Consulting;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One turn of a Run that has asked the cache: before its first call, or for a stale answer after its last. */
final class Consultation {
    private final Config config;
    private final Turn turn;
    private final Consulting state;
    private final Closing closing;
    private final @Nullable Task task;

    Consultation(Config config, Turn turn, Consulting state) {
        this.config = config;
        this.turn = turn;
        this.state = state;
        this.closing = new Closing(config, turn, state.execution(), state.history(), state.drafts());
        this.task = config.task(state.execution().terms().taskType());
    }

    /** With no reason for {@code degrading}, the request also waits for an identical one that is in flight. */
    static RunState begin(Task task, Closing closing, int serial, Duration maxAge, @Nullable FailureReason degrading) {
        Execution execution = closing.execution();
        Turn turn = closing.turn();
        turn.send(
                Turn.Hop.CACHE,
                requireNonNull(execution.cacheKey()),
                new CacheMessage.LookUp(
                        turn.key(), new AttemptId(execution.id(), serial), maxAge.toMillis(), degrading == null));
        new Diary(turn, execution).note(Event.Type.CACHE_ASKED, null, degrading == null ? "fresh" : "stale");
        var allowance = new Allowance(task, execution, closing.history());
        long dueAt = degrading == null ? allowance.waitsForOthersUntil(turn.now()) : Machine.NEVER;
        return new Consulting(execution, closing.history(), closing.drafts(), serial, degrading, dueAt);
    }

    RunState recalled(CacheMessage.@Nullable Kept answer) {
        if (task == null) {
            return closing.fail(FailureReason.UNKNOWN_TASK);
        }
        var routing = new Routing(task, closing, state.serial());
        if (answer != null) {
            return routing.recalled(answer, state.degrading());
        }
        return state.degrading() == null
                ? Work.begin(config, turn, state.execution(), state.history(), state.serial())
                : routing.lastResort(state.degrading());
    }

    RunState woken() {
        return task == null
                ? closing.fail(FailureReason.UNKNOWN_TASK)
                : new Routing(task, closing, state.serial()).giveUp(Stop.exhausted(FailureReason.DEADLINE_EXCEEDED));
    }

    RunState commanded(RunMessage.Command command) {
        return new Diary(turn, state.execution()).takesCancellation(command, null) ? closing.cancel(command) : state;
    }
}
