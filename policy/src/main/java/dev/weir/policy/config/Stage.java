package dev.weir.policy.config;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One tier of a chain: a model, or a pool of equivalent ones, and how it is asked.
 *
 * @param pool the weight of each model, in the file's order
 * @param system in place of the task's
 * @param prompt in place of the task's
 * @param simplified whether it is asked for the schema's required fields only, which makes its answer degraded
 */
public record Stage(
        String name,
        Map<String, Integer> pool,
        @Nullable String system,
        @Nullable Template prompt,
        @Nullable Integer maxInputChars,
        boolean simplified) {

    public static Stage of(String model) {
        return new Stage(model, Map.of(model, 1), null, null, null, false);
    }

    public String firstModel() {
        return pool.keySet().iterator().next();
    }

    /** Whether a name that a caller gives means this stage: its own, or one of its models'. */
    public boolean answersTo(String given) {
        return name.equals(given) || pool.containsKey(given);
    }

    /** The place of the stage of that name, else of the first with such a model, else 0. */
    public static int indexIn(List<Stage> chain, @Nullable String given) {
        if (given == null) {
            return 0;
        }
        int named = Iterables.indexOf(chain, stage -> stage.name.equals(given));
        return named >= 0 ? named : Math.max(0, Iterables.indexOf(chain, stage -> stage.answersTo(given)));
    }
}
