package dev.weir.policy.protocol;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.agent.Step;
import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.Tool;
import dev.weir.policy.memory.Recollection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a call to a model is told beside its request.
 *
 * @param basis the answer that it corrects, repairs or judges
 * @param note a reviewer's
 * @param withheld the tools whose circuits are open
 * @param reducing whether the steps are over, and only the final answer is wanted
 */
public record Briefing(
        Purpose purpose,
        @Nullable Draft basis,
        @Nullable String note,
        List<Step> steps,
        List<String> withheld,
        boolean reducing,
        @Nullable Recollection memory) {
    public static Briefing of(Purpose purpose, @Nullable Draft basis) {
        return new Briefing(purpose, basis, null, List.of(), List.of(), false, null);
    }

    public List<Tool> offered(Config config, Task task) {
        Agent agent = task.agent();
        return agent == null || reducing || !purpose.byAuthor()
                ? List.of()
                : agent.tools().stream()
                        .filter(name -> !withheld.contains(name))
                        .map(name -> requireNonNull(config.tools().get(name)))
                        .toList();
    }

    /** Whether a reply in words only says that the reducer may begin. */
    public boolean handsOver(Task task) {
        return task.agent() != null && task.agent().reducer() != null && !reducing && !steps.isEmpty();
    }
}
