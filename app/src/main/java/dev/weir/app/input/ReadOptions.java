package dev.weir.app.input;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.Limits;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows become requests.
 *
 * @param task the {@code task_type} of rows that have none
 * @param idColumn the field or column that gives each row its {@code request_id}
 * @param tasks the names that a batch file's {@code model} may mean
 */
public record ReadOptions(@Nullable String task, @Nullable String idColumn, Set<String> tasks, Limits limits) {
    public ReadOptions(@Nullable String task, @Nullable String idColumn, Config config) {
        this(task, idColumn, config.tasks().keySet(), config.limits());
    }
}
