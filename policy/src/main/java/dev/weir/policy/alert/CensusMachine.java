package dev.weir.policy.alert;

import dev.weir.model.Event;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AlertMessage.Judged;
import org.jspecify.annotations.Nullable;

/** Counts a task's verdicts on one partition and reports once a minute, so that more traffic takes no more hops. */
public final class CensusMachine implements Machine<Census, Judged> {
    /** Has the event counted, if it is a verdict that anybody watches. A chore is no task of the file, and so is not. */
    public static void count(Config config, Turn turn, Event event, long pausedMs) {
        Result result = event.result();
        if (!config.monitoring().alerts().thresholds().isEmpty()
                && result != null
                && event.isVerdict()
                && result.taskType() != null
                && config.tasks().containsKey(result.taskType())) {
            turn.tell(result.taskType(), new Judged(result, result.latencyMs() - pausedMs));
        }
    }

    @Override
    public boolean isHub() {
        return true;
    }

    @Override
    public char tag() {
        return 'C';
    }

    @Override
    public Class<Census> stateType() {
        return Census.class;
    }

    @Override
    public Class<Judged> messageType() {
        return Judged.class;
    }

    @Override
    public Census receive(@Nullable Census census, Judged judged, Turn turn) {
        Sample one = Sample.of(judged.result(), judged.latencyMs());
        return census == null
                ? new Census(one, (turn.now() / Trend.MINUTE_MS + 1) * Trend.MINUTE_MS)
                : new Census(census.sample().plus(one), census.reportAt());
    }

    @Override
    public long dueAt(Census census) {
        return census.reportAt();
    }

    @Override
    public @Nullable Census wake(Census census, Turn turn) {
        // No backlog of requests stands before it on this topic.
        turn.send(Turn.Hop.GATE, turn.key(), census.sample());
        return null;
    }
}
