package dev.weir.policy.run;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.Retry;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.Tool;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Purpose;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the machines of one execution share during one turn. */
record Scope(Turn turn, Config config, Task task, Execution execution, History history) {
    long now() {
        return turn.now();
    }

    Allowance allowance() {
        return new Allowance(task, execution, history);
    }

    List<String> accounts() {
        return config.accountsOf(execution.terms().tenantId());
    }

    Dossier dossier() {
        return new Dossier(turn.rows());
    }

    Diary diary() {
        return new Diary(turn, execution);
    }

    AttemptId id(Call call) {
        return execution.idOf(call);
    }

    /** Whether the Call keeps to its first stage through an outage. */
    boolean waitsForStage(Call call) {
        return task.onUnavailable() == Task.OnUnavailable.WAIT && call.aim().purpose() != Purpose.TOOL;
    }

    Retry retry(Call call) {
        Tool tool = call.aim().purpose() == Purpose.TOOL ? config.tools().get(call.stage()) : null;
        return tool == null ? task.retry() : tool.retry();
    }

    List<Stage> chainFrom(@Nullable String stage) {
        return task.chain(execution.terms().route(), history.trail().inChain(stage));
    }
}
