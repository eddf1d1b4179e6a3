package dev.weir.app.input;

import dev.weir.policy.config.Limits;
import org.jspecify.annotations.Nullable;

/**
 * How rows become requests.
 *
 * @param task the {@code task_type} of rows that have none
 * @param idColumn the field or column that gives each row its {@code request_id}
 */
public record ReadOptions(@Nullable String task, @Nullable String idColumn, Limits limits) {}
