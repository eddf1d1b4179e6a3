package dev.weir.policy.config.load;

import dev.weir.policy.config.Budget;
import dev.weir.policy.config.Config;
import dev.weir.policy.money.Money;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code tenants} into their budgets, by account. */
final class TenantReader {
    private TenantReader() {}

    /** {@code unpriced} are the models that some task may call and that have no price. */
    static Map<String, Budget> read(Setting tenants, List<String> unpriced) {
        Map<String, Budget> budgets = new LinkedHashMap<>();
        tenants.entries()
                .forEach((name, entry) -> entry.section(tenant -> {
                            Setting budget = tenant.get("budget");
                            TaskReader.requirePrices(budget, unpriced);
                            return budget.optionalSection(TenantReader::budget);
                        })
                        .ifPresent(budget -> budgets.put(Config.tenantAccount(name), budget)));
        return Collections.unmodifiableMap(budgets);
    }

    private static Optional<Budget> budget(Section budget) {
        Budget.Period per = budget.get("per").choice(Budget.Period.class).orElse(Budget.Period.DAY);
        Budget.OnExhausted onExhausted =
                budget.get("on_exhausted").choice(Budget.OnExhausted.class).orElse(Budget.OnExhausted.FAIL);
        return budget.require("usd", "Give the most that the tenant may spend")
                .decimal(0, 1_000_000_000)
                .map(usd -> new Budget(Money.fromUsd(usd), per, onExhausted));
    }
}
