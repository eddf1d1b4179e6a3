package dev.weir.policy.config.load;

import static java.util.Objects.requireNonNull;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Checks;
import dev.weir.policy.check.OutputSchema;
import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Memory;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Retry;
import dev.weir.policy.config.Route;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.Template;
import dev.weir.policy.config.Tool;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the entries of {@code tasks}. */
record TaskReader(
        Catalog<Model> models,
        Catalog<Tool> tools,
        @Nullable Model embedder,
        MemoryReader memories,
        SchemaReader schemas) {
    Optional<Task> read(String name, Section task) {
        var chains = new ChainReader(models, task.get("schema").isPresent());
        List<Stage> stages = chains.chain(task);
        List<Route> routes = chains.routes(task.get("routes"));
        List<Stage> everyStage = Stream.concat(
                        stages.stream(), routes.stream().flatMap(route -> route.stages().stream()))
                .toList();
        List<Model> chain = everyStage.stream()
                .flatMap(stage -> stage.pool().keySet().stream())
                .map(model -> requireNonNull(models.sound().get(model)))
                .toList();
        Optional<Definition.Critic> critic = task.get("critic").optionalSection(this::critic);
        Optional<Model> repair = task.get("repair").optionalSection(this::model);
        String system =
                task.get("system").text().filter(text -> !text.isBlank()).orElse(null);
        Template prompt = task.get("prompt").parsed(TaskReader::prompt).orElse(Template.DEFAULT);
        Checks checks = ChecksReader.read(task, schemas);
        Parameters parameters = Parameters.read(task);
        List<Tool> offered = task.get("tools").items().stream()
                .flatMap(item -> tools.findOptional(item, "tool", "tools").stream())
                .distinct()
                .toList();
        Setting reducing = forAgents(task, "reducer");
        Optional<Model> reducer =
                reducing.isScalar() ? models.find(reducing, "model") : reducing.optionalSection(this::model);
        int maxSteps = forAgents(task, "max_steps").integer(1, 100).orElse(10);
        Agent agent = offered.isEmpty()
                ? null
                : new Agent(
                        offered.stream().map(Tool::name).toList(),
                        maxSteps,
                        reducer.map(Model::name).orElse(null));
        Optional<Memory> memory = memories.memory(
                task.get("memory"), stages.isEmpty() ? null : stages.getFirst().firstModel());
        Optional<Cache> cache = task.get("cache").optionalSection(this::cache);
        Optional<Double> minSimilarity = cache.map(Cache::minSimilarity);
        boolean embeds = minSimilarity.isPresent() || memory.map(Memory::facts).isPresent();
        List<Model> called = Stream.of(
                        chain.stream(),
                        critic.map(Definition.Critic::model).stream(),
                        repair.stream(),
                        reducer.stream(),
                        Stream.ofNullable(embeds ? embedder : null))
                .flatMap(Function.identity())
                .toList();

        Task.OnUnavailable onUnavailable =
                task.get("on_unavailable").choice(Task.OnUnavailable.class).orElse(Task.OnUnavailable.FALLBACK);
        List<?> whereRequestsGo = List.of(
                name,
                everyStage.stream()
                        .map(stage -> stage.name() + stage.pool().keySet())
                        .toList(),
                called.stream().map(Model::name).toList(),
                onUnavailable,
                task.get("degrade").isPresent(),
                offered.stream().map(tool -> tool.name() + tool.fallback()).toList());
        return Optional.of(new Task(
                name,
                stages,
                routes,
                system,
                prompt,
                task.get("prompt_version").text().orElse(null),
                schemas.read(task.get("input_schema")).orElse(null),
                checks,
                critic.map(found -> new Task.Critic(found.model().name(), found.instructions()))
                        .orElse(null),
                repair.map(Model::name).orElse(null),
                parameters.maxOutputTokens(),
                parameters.passedThrough(),
                task.get("retry").section(TaskReader::retry),
                caps(task, called),
                onUnavailable,
                cache.map(Cache::ttl).orElse(null),
                minSimilarity.orElse(null),
                task.get("degrade")
                        .optionalSection(degrade -> degrade(degrade, checks.schema()))
                        .orElse(null),
                onOutcome(task.get("on_outcome"), task.get("degrade").isPresent()),
                Addresses.webhook(task.get("on_result")).orElse(null),
                agent,
                memory.orElse(null),
                new Definition(
                                chain,
                                stages,
                                routes,
                                system,
                                prompt,
                                checks,
                                critic.orElse(null),
                                repair.orElse(null),
                                parameters,
                                offered,
                                reducer.orElse(null))
                        .digest(),
                whereRequestsGo.toString().hashCode()));
    }

    private record Cache(Duration ttl, @Nullable Double minSimilarity) {}

    private Optional<Cache> cache(Section cache) {
        Double minSimilarity = memories.minSimilarity(cache.get("semantic")).orElse(null);
        return ttl(cache).map(ttl -> new Cache(ttl, minSimilarity));
    }

    static Optional<Duration> ttl(Section cache) {
        return cache.require("ttl", "Give a time, such as 15m").positiveDuration();
    }

    private static Setting forAgents(Section task, String key) {
        if (task.get(key).isPresent() && task.get("tools").items().isEmpty()) {
            task.get(key).reject("is for an agent. Give the task tools, or leave it out");
        }
        return task.get(key);
    }

    private Optional<Model> model(Section owner) {
        return models.find(owner.require("model", ChainReader.NAME_A_MODEL), "model");
    }

    private Optional<Definition.Critic> critic(Section critic) {
        String instructions = critic.get("instructions").text().orElse(null);
        return model(critic).map(model -> new Definition.Critic(model, instructions));
    }

    static Template prompt(String source) {
        if (source.isBlank()) {
            throw new IllegalArgumentException("it is blank. Leave it out to send the input as it is");
        }
        return Template.parse(source);
    }

    static Retry retry(Section retry) {
        Retry usual = Retry.DEFAULT;
        Optional<Duration> base = retry.get("base_delay").duration();
        // A long first delay raises the default ceiling, which would otherwise cut it short without a word.
        Duration ceiling =
                base.filter(delay -> delay.compareTo(usual.maxDelay()) > 0).orElse(usual.maxDelay());
        return new Retry(
                retry.get("max_attempts").integer(1, 1000).orElse(usual.maxAttempts()),
                base.orElse(usual.baseDelay()),
                retry.get("multiplier")
                        .decimal(1, 100)
                        .map(BigDecimal::doubleValue)
                        .orElse(usual.multiplier()),
                retry.get("jitter").decimal(0, 1).map(BigDecimal::doubleValue).orElse(usual.jitter()),
                retry.get("max_delay").duration().orElse(ceiling),
                retry.get("max_rate_limited").integer(0, 100_000).orElse(usual.maxRateLimited()));
    }

    private static Task.Caps caps(Section task, List<Model> called) {
        Setting maxCost = task.get("max_cost_usd");
        List<String> unpriced = called.stream()
                .filter(model -> model.price() == null)
                .map(Model::name)
                .distinct()
                .toList();
        requirePrices(maxCost, unpriced);
        return new Task.Caps(
                task.get("max_corrections").integer(0, 100).orElse(2),
                task.get("max_calls").integer(1, 1000).orElse(12),
                task.get("max_wait").duration().orElse(Duration.ofHours(24)),
                task.get("max_latency_ms")
                        .integer(1, Integer.MAX_VALUE)
                        .map(Integer::longValue)
                        .orElse(null),
                maxCost.decimal(0, 1_000_000).orElse(null));
    }

    static void requirePrices(Setting cap, List<String> unpriced) {
        if (cap.isPresent() && !unpriced.isEmpty()) {
            cap.reject("cannot be kept without prices. Add a price to: " + String.join(", ", unpriced));
        }
    }

    private static Optional<Task.Degrade> degrade(Section degrade, @Nullable OutputSchema schema) {
        Optional<JsonText> output = degrade.get("output").json().map(JsonText::of);
        if (schema != null && output.isPresent()) {
            schema.errors(output.get().tree()).stream()
                    .findFirst()
                    .ifPresent(error -> degrade.get("output")
                            .reject("does not fit the schema: " + error + ". Correct it, or set it to null"));
        }
        return Optional.of(new Task.Degrade(
                degrade.get("cache_ttl").positiveDuration().orElse(null),
                output.orElse(null),
                degrade.get("message").text().orElse(null)));
    }

    private static Map<Outcome, Task.Choice> onOutcome(Setting setting, boolean canDegrade) {
        return setting.section(section -> {
            Map<Outcome, Task.Choice> choices = new EnumMap<>(Outcome.class);
            for (Outcome outcome : EnumSet.complementOf(EnumSet.of(Outcome.SUCCESS))) {
                Setting reaction = section.get(outcome.label());
                reaction.choice(Task.Choice.class).ifPresent(choice -> {
                    if (outcome == Outcome.SAFETY_REFUSAL
                            && (choice == Task.Choice.RETRY || choice == Task.Choice.FALLBACK)) {
                        reaction.reject("cannot be " + choice.label()
                                + ": a refusal is never sent again. Use triage, degrade or dlq");
                    } else if (choice == Task.Choice.DEGRADE && !canDegrade) {
                        reaction.reject(
                                "is degrade, but the task has nothing to degrade to. Add degrade: {message: ...}");
                    }
                    choices.put(outcome, choice);
                });
            }
            return Collections.unmodifiableMap(choices);
        });
    }
}
