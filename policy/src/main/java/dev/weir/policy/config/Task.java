package dev.weir.policy.config;

import dev.weir.model.JsonText;
import dev.weir.model.Labelled;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Checks;
import dev.weir.policy.check.OutputSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of work: its prompt, its checks, and how far Weir goes to get an answer.
 *
 * @param stages the chain of requests that meet no route
 * @param params a JSON object that is laid over the model's own
 * @param minSimilarity set if it uses the semantic cache
 * @param definition a digest of what shapes an answer (prompt, checks, models and parameters), and of no key, limit
 *     or budget
 * @param chains a digest that changes when a request that waits for a model might now do something else
 */
public record Task(
        String name,
        List<Stage> stages,
        List<Route> routes,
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
        @Nullable Duration cacheTtl,
        @Nullable Double minSimilarity,
        @Nullable Degrade degrade,
        Map<Outcome, Choice> onOutcome,
        @Nullable Webhook onResult,
        @Nullable Agent agent,
        @Nullable Memory memory,
        String definition,
        int chains) {

    /** A route's chain from a stage on. A route or a stage that no longer exists counts as not given. */
    public List<Stage> chain(@Nullable String route, @Nullable String startAt) {
        List<Stage> chain = route == null
                ? stages
                : routes.stream()
                        .filter(candidate -> candidate.name().equals(route))
                        .map(Route::stages)
                        .findFirst()
                        .orElse(stages);
        return chain.subList(Stage.indexIn(chain, startAt), chain.size());
    }

    public Optional<Stage> stage(String name) {
        return everyStage().filter(stage -> stage.name().equals(name)).findFirst();
    }

    public Stream<Stage> everyStage() {
        return Stream.concat(stages.stream(), routes.stream().flatMap(route -> route.stages().stream()));
    }

    public Memory.@Nullable Facts facts() {
        return memory == null ? null : memory.facts();
    }

    public boolean usesVectors() {
        return minSimilarity != null || facts() != null;
    }

    public boolean usesCache() {
        return cacheTtl != null || (degrade != null && degrade.cacheTtl() != null);
    }

    /** How long an answer is of use, fresh or stale. */
    public Duration keepAnswersFor() {
        return Stream.of(cacheTtl, degrade == null ? null : degrade.cacheTtl())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** The models that may write for it or for its memory. */
    public List<String> everyModel() {
        return Stream.of(
                        everyStage().flatMap(stage -> stage.pool().keySet().stream()),
                        Stream.ofNullable(critic).map(Critic::model),
                        Stream.ofNullable(repairModel),
                        Stream.ofNullable(agent == null ? null : agent.reducer()),
                        Stream.ofNullable(memory).map(Memory::model))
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

    /** What a request gets in place of a failure: a cached answer up to {@code cacheTtl} old, else {@code output}. */
    public record Degrade(
            @Nullable Duration cacheTtl,
            @Nullable JsonText output,
            @Nullable String message) {}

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
