package dev.weir.policy.config;

import static java.util.Objects.requireNonNull;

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
        Map<String, Provider> providers,
        Map<String, Model> models,
        Map<String, Task> tasks,
        Map<String, Budget> budgets,
        @Nullable String runAccount) {

    private static final String TASKS = "tasks.";
    private static final String ON_RESULT = ".on_result";

    public static String tenantAccount(String tenant) {
        return "tenant/" + tenant;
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
        return new Config(kafka, http, limits, registry, sources, notices, providers, models, tasks, capped, account);
    }

    /** The models that a task may call and that have no price. */
    public List<String> unpriced(Task task) {
        return task.everyModel().stream()
                .filter(model -> requireNonNull(models.get(model)).price() == null)
                .toList();
    }
}
