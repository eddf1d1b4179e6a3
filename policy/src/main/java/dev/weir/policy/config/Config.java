package dev.weir.policy.config;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.protocol.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole configuration. Its maps keep the file's order.
 *
 * @param budgets by account
 * @param runAccount an account that pays for every request, as under {@code run --max-cost}
 */
public record Config(
        KafkaSettings kafka,
        HttpSettings http,
        Limits limits,
        @Nullable RegistrySettings registry,
        Map<String, Source> sources,
        Notify notices,
        Monitoring monitoring,
        LedgerSettings ledger,
        Map<String, Provider> providers,
        Map<String, Model> models,
        Map<String, Tool> tools,
        @Nullable VectorSettings vectors,
        Map<String, Task> tasks,
        Map<String, Task> chores,
        Map<String, Budget> budgets,
        @Nullable String runAccount) {

    private static final String TENANT = "tenant/";
    private static final String TASKS = "tasks.";
    private static final String ON_RESULT = ".on_result";

    public static String tenantAccount(String tenant) {
        return TENANT + tenant;
    }

    /** Null for an account that is no tenant's. */
    public static @Nullable String tenantOf(String account) {
        return account.startsWith(TENANT) ? account.substring(TENANT.length()) : null;
    }

    public static String webhookOf(String task) {
        return TASKS + task + ON_RESULT;
    }

    /** A webhook by its place in the file; null if there is none. */
    public @Nullable Webhook webhook(String name) {
        if (name.startsWith(TASKS)) {
            Task task = tasks.get(name.substring(TASKS.length(), name.length() - ON_RESULT.length()));
            return task == null ? null : task.onResult();
        }
        return name.equals(Notify.SLACK) ? notices.slack() : notices.webhook();
    }

    /** The accounts that a tenant's calls are charged to, in the order in which they are asked. */
    public List<String> accountsOf(@Nullable String tenant) {
        if (budgets.isEmpty()) {
            return List.of();
        }
        return Stream.concat(Stream.ofNullable(tenant).map(Config::tenantAccount), Stream.ofNullable(runAccount))
                .filter(budgets::containsKey)
                .toList();
    }

    /** Requests that the cap does not cover stay pending. */
    public Config withRunCap(String account, long limit) {
        Map<String, Budget> capped = new LinkedHashMap<>(budgets);
        capped.put(account, new Budget(limit, Budget.Period.TOTAL, Budget.OnExhausted.WAIT));
        return new Config(
                kafka,
                http,
                limits,
                registry,
                sources,
                notices,
                monitoring,
                ledger,
                providers,
                models,
                tools,
                vectors,
                tasks,
                chores,
                capped,
                account);
    }

    public Config withTools(Map<String, Tool> described) {
        return new Config(
                kafka,
                http,
                limits,
                registry,
                sources,
                notices,
                monitoring,
                ledger,
                providers,
                models,
                described,
                vectors,
                tasks,
                chores,
                budgets,
                runAccount);
    }

    /** A task or a chore; null if there is none of that name. */
    public @Nullable Task task(@Nullable String name) {
        return name == null ? null : tasks.containsKey(name) ? tasks.get(name) : chores.get(name);
    }

    /** The task that a request names, or the only one if it names none. */
    public @Nullable Task taskOf(@Nullable String name) {
        return name == null && tasks.size() == 1 ? tasks.values().iterator().next() : tasks.get(name);
    }

    /** A request's session, if its task keeps sessions; else null. */
    public @Nullable String orderedSession(Terms terms) {
        Task task = terms.sessionId() == null ? null : taskOf(terms.taskType());
        return task == null || task.memory() == null ? null : terms.sessionId();
    }

    public @Nullable Callee callee(String name) {
        return models.containsKey(name) ? models.get(name) : tools.get(name);
    }

    /** The names of all that has a circuit. */
    public List<String> callees() {
        return Stream.concat(models.keySet().stream(), tools.keySet().stream()).toList();
    }

    /** A tool, and then its fallback. Empty if there is no such tool. */
    public List<Tool> withFallback(String name) {
        Tool tool = tools.get(name);
        return tool == null
                ? List.of()
                : tool.fallback() == null ? List.of(tool) : List.of(tool, requireNonNull(tools.get(tool.fallback())));
    }

    /** The models that a task may call and that have no price. */
    public List<String> unpriced(Task task) {
        return unpriced(task, models, vectors);
    }

    public static List<String> unpriced(Task task, Map<String, Model> models, @Nullable VectorSettings vectors) {
        return Stream.concat(
                        task.everyModel().stream(),
                        Stream.ofNullable(task.usesVectors() ? vectors : null).map(VectorSettings::model))
                .filter(model -> requireNonNull(models.get(model)).price() == null)
                .toList();
    }
}
