package dev.weir.app.batch;

import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.policy.config.Config;
import dev.weir.policy.money.Money;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The budget behind {@code --max-cost}. It is the same account for every run that resumes the same rows. */
public final class CostCap {
    private CostCap() {}

    public static Config apply(Config config, BigDecimal maxUsd, Plan plan, Journal journal) {

        Map<String, Long> spentByAccount = new TreeMap<>();
        Set<String> tasks = new TreeSet<>();
        for (long index = 0; index < plan.size(); index++) {
            Plan.Entry entry = plan.entry(index);
            if (entry.identity() != null && !entry.repeat()) {
                Journal.Page page = journal.page(entry.identity());

                page.spent().forEach((charged, amount) -> spentByAccount.merge(charged, amount, Long::sum));
                tasks.add(requireNonNull(entry.task()));
            }
        }
        requirePrices(config, tasks.stream());
        String account = spentByAccount.keySet().stream()
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElseGet(() -> "run/" + UUID.randomUUID());
        // The account knows its own spending. What these rows cost outside it comes off its limit.
        spentByAccount.remove(account);
        long elsewhere =
                spentByAccount.values().stream().mapToLong(Long::longValue).sum();
        return config.withRunCap(account, Math.max(0, Money.fromUsd(maxUsd) - elsewhere));
    }

    public static void requirePrices(Config config, Stream<String> tasks) {
        String unpriced = tasks.distinct()
                .flatMap(task -> config.unpriced(requireNonNull(config.task(task))).stream())
                .distinct()
                .collect(Collectors.joining(", "));
        if (!unpriced.isEmpty()) {
            throw new CannotRun("--max-cost cannot be kept without prices. Add a price to: " + unpriced);
        }
    }
}
