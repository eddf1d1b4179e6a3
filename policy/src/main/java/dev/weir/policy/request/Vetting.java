package dev.weir.policy.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Priority;
import dev.weir.model.RiskLevel;
import dev.weir.policy.check.Checks;
import dev.weir.policy.check.Expression;
import dev.weir.policy.check.OutputSchema;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Route;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Suggestions;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.conversation.ToolSpec;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.Terms;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Checks a readable request against the contract and its task, before any call is paid for. */
final class Vetting {
    private static final Set<String> KNOWN = Set.copyOf(RequestFields.ALL);

    private static final Set<String> QUESTION =
            Set.of("input", "messages", "schema", "requires_json", "model_profile", "max_output_tokens");
    private static final LevenshteinDistance ONE_SLIP = new LevenshteinDistance(1);
    private final Config config;
    private final Fields fields;

    Vetting(Config config, Fields fields) {
        this.config = config;
        this.fields = fields;
    }

    /** {@code chosenTask} is in place of the one that the request names. */
    Terms terms(String fallbackId, @Nullable String chosenTask, int bytes) throws InvalidRequest {
        String contentHash = fields.hashContent();
        refuseMisspellings();
        String requestId = requireNonNullElse(fields.name("request_id"), fallbackId);
        Task task = task(chosenTask != null ? chosenTask : fields.name("task_type"));
        Long maxOutputTokens = fields.count("max_output_tokens");
        Content content = Content.of(fields);
        checkContent(task, content);
        Route route = route(task, content);
        List<Stage> chain = route == null ? task.stages() : route.stages();
        int promptTokens = checkPrompts(task, chain, content);
        String promptVersion = fields.name("prompt_version");
        return new Terms(
                requestId,
                fields.name("tenant_id"),
                fields.name("user_id"),
                fields.name("session_id"),
                task.name(),
                fields.choice("priority", Priority.NORMAL),
                fields.choice("risk_level", RiskLevel.LOW),
                fields.count("max_latency_ms"),
                maxCost(task),
                maxOutputTokens == null ? null : Ints.saturatedCast(maxOutputTokens),
                modelProfile(chain),
                promptVersion != null ? promptVersion : task.promptVersion(),
                route == null ? null : route.name(),
                promptTokens,
                bytes,
                questionHash(task, content),
                fields.value("metadata") != null,
                contentHash,
                fields.digest(name -> name.equals("input") || name.equals("messages")));
    }

    /** An answer that calls the caller's tools, or that follows from a session, is not safe to give twice. One that may be personal stays its user's. */
    private @Nullable String questionHash(Task task, Content content) throws InvalidRequest {
        if (!task.usesCache()
                || content.tools() != null
                || (task.memory() != null && fields.name("session_id") != null)) {
            return null;
        }
        boolean personal = task.agent() != null || task.memory() != null || task.minSimilarity() != null;
        return fields.digest(name -> QUESTION.contains(name)
                || (personal && name.equals("user_id"))
                || (task.agent() != null && name.equals("session_id")));
    }

    /** A field of the producer's own does no harm, but a misspelt cap or tenant would be dropped in silence. */
    private void refuseMisspellings() throws InvalidRequest {
        for (String name : fields.names()) {
            if (KNOWN.contains(name) || name.length() > 32) {
                continue;
            }
            for (String known : KNOWN) {
                if (fields.value(known) == null && looksLike(name, known)) {
                    throw new InvalidRequest(name + " is not a field of a request. Did you mean " + known + "?");
                }
            }
        }
    }

    private static boolean looksLike(String name, String known) {
        String written = name.replaceAll("[_ -]", "").toLowerCase(Locale.ROOT);
        String meant = known.replace("_", "");
        return written.equals(meant)
                || (written.length() > 6 && (meant.startsWith("max") && meant.startsWith(written)))
                || (meant.length() > 8 && ONE_SLIP.apply(written, meant) >= 0);
    }

    private Task task(@Nullable String name) throws InvalidRequest {
        Map<String, Task> tasks = config.tasks();
        if (name == null) {
            if (tasks.size() > 1) {
                throw new InvalidRequest("task_type is missing, and there is more than one task.");
            }
            return tasks.values().iterator().next();
        }
        Task task = tasks.get(name);
        if (task == null) {
            String hint = Suggestions.closest(name, tasks.keySet())
                    .map(closest -> " Did you mean " + closest + "?")
                    .orElse("");
            throw new InvalidRequest(FailureReason.UNKNOWN_TASK, "task_type names no task: " + name + "." + hint);
        }
        return task;
    }

    private static void checkContent(Task task, Content content) throws InvalidRequest {
        if (content.input() instanceof Value.Text string && string.text().isBlank()) {
            throw new InvalidRequest((content.chat() ? "messages" : "input") + " is empty.");
        }
        if (task.agent() != null && (!content.toolSpecs().isEmpty() || content.needsToolCall())) {
            throw new InvalidRequest(
                    "tools cannot be given, because the task " + task.name() + " is an agent with tools of its own.");
        }
        OutputSchema inputSchema = task.inputSchema();
        if (inputSchema != null) {
            List<String> errors = content.chat()
                    ? List.of("it was replaced by messages")
                    : inputSchema.errors(content.input().tree());
            if (!errors.isEmpty()) {
                throw new InvalidRequest("input does not fit the task's input_schema: " + String.join("; ", errors));
            }
        }
        if (content.schema() != null) {
            checkSchema("schema", content.schema());
        }
        for (ToolSpec tool : content.toolSpecs()) {
            checkSchema("tools: the parameters of " + tool.name(), tool.parameters());
        }
    }

    /** A condition that cannot be decided, as when a field is missing, is not met. */
    private @Nullable Route route(Task task, Content content) {
        if (task.routes().isEmpty()) {
            return null;
        }
        Map<String, JsonNode> variables = Map.of(
                Route.REQUEST, fields.tree(), Checks.INPUT, content.input().tree());
        return task.routes().stream()
                .filter(route -> {
                    try {
                        return route.when().test(variables);
                    } catch (Expression.Failure undecided) {
                        return false;
                    }
                })
                .findFirst()
                .orElse(null);
    }

    /** Fills in each prompt that the request may meet, and estimates the tokens of the task's own. */
    private static int checkPrompts(Task task, List<Stage> chain, Content content) throws InvalidRequest {
        for (Stage stage : chain) {
            if (stage.prompt() != null) {
                Prompts.question(task, stage, content);
            }
        }
        return Tokens.estimate(Prompts.question(task, Stage.of(chain.getFirst().firstModel()), content));
    }

    private static void checkSchema(String field, JsonText schema) throws InvalidRequest {
        try {
            OutputSchema.cached(schema);
        } catch (IllegalArgumentException e) {
            throw new InvalidRequest(field + ": " + e.getMessage());
        }
    }

    private @Nullable Long maxCost(Task task) throws InvalidRequest {
        BigDecimal usd = fields.amount("max_cost_usd");
        if (usd == null) {
            return null;
        }
        List<String> unpriced = config.unpriced(task);
        if (!unpriced.isEmpty()) {
            throw new InvalidRequest(
                    "max_cost_usd cannot be kept, because the model " + unpriced.getFirst() + " has no price.");
        }
        return Money.fromUsd(usd);
    }

    private @Nullable String modelProfile(List<Stage> chain) throws InvalidRequest {
        String profile = fields.name("model_profile");
        if (profile != null && chain.stream().noneMatch(stage -> stage.answersTo(profile))) {
            throw new InvalidRequest("model_profile must be one of "
                    + chain.stream().map(Stage::name).collect(Collectors.joining(", ")) + ".");
        }
        return profile;
    }
}
