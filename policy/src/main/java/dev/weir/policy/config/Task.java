package dev.weir.policy.config;

import dev.weir.model.JsonText;
import dev.weir.model.Labelled;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Checks;
import dev.weir.policy.check.OutputSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of work: its prompt, its checks, and how far Weir goes to get an answer.
 *
 * @param models the chain, by model name
 * @param params a JSON object that is laid over the model's own
 * @param definition a digest of what shapes an answer (prompt, checks, models and parameters), and of no key, limit
 *     or budget
 */
public record Task(
        String name,
        List<String> models,
        @Nullable String system,
        Template prompt,
        @Nullable String promptVersion,
        @Nullable OutputSchema inputSchema,
        Checks checks,
        @Nullable Critic critic,
        @Nullable String repairModel,
        @Nullable Integer maxOutputTokens,
        JsonText params,
        Retry retry,
        Caps caps,
        OnUnavailable onUnavailable,
        @Nullable Degrade degrade,
        Map<Outcome, Choice> onOutcome,
        String definition) {

    /** The chain, the critic and the repair model. */
    public List<String> everyModel() {
        return Stream.of(models.stream(), Stream.ofNullable(critic).map(Critic::model), Stream.ofNullable(repairModel))
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    public record Critic(String model, @Nullable String instructions) {}

    public record Caps(
            int maxCorrections,
            int maxCalls,
            Duration maxWait,
            @Nullable Long maxLatencyMs,
            @Nullable BigDecimal maxCostUsd) {}

    /** What a request gets in place of a failure. */
    public record Degrade(
            @Nullable JsonText output, @Nullable String message) {}

    public enum OnUnavailable implements Labelled {
        FALLBACK,
        WAIT
    }

    /** A reaction that {@code on_outcome} may choose. */
    public enum Choice implements Labelled {
        RETRY,
        FALLBACK,
        TRIAGE,
        DEGRADE,
        DLQ
    }
}
