package dev.weir.policy.alert;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.config.Budget;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.AlertMessage.RunningLow;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells once in a period that a tenant's budget nears its end, and again when there is money. */
public final class ShortageMachine implements Machine<Shortage, RunningLow> {
    private static final String NAME = "budget";

    /** Nothing says when a limit has been raised, so it is looked at this often. */
    private static final long REVIEW_MS = Duration.ofMinutes(10).toMillis();

    private final Config config;

    public ShortageMachine(Config config) {
        this.config = config;
    }

    /** Whether an account that has spent so much is worth an alert. */
    public static boolean isLow(Config config, String account, long spent) {
        Double share = config.monitoring().alerts().budget();
        Budget budget = config.budgets().get(account);
        return share != null && budget != null && spent >= share * budget.limit() && Config.tenantOf(account) != null;
    }

    @Override
    public char tag() {
        return 'B';
    }

    @Override
    public Class<Shortage> stateType() {
        return Shortage.class;
    }

    @Override
    public Class<RunningLow> messageType() {
        return RunningLow.class;
    }

    @Override
    public Shortage receive(@Nullable Shortage known, RunningLow low, Turn turn) {
        if (known != null && known.period() == low.period()) {
            return new Shortage(low.period(), low.spent(), known.since(), known.reviewAt());
        }
        if (known != null) {
            resolve(known, turn);
        }
        Budget budget = requireNonNull(config.budgets().get(turn.key()));
        String message = String.format(
                "Tenant %s has spent $%s of its budget of $%s%s.",
                tenant(turn),
                Money.toUsd(low.spent()).toPlainString(),
                Money.toUsd(budget.limit()).toPlainString(),
                budget.per() == Budget.Period.TOTAL
                        ? ""
                        : " for the " + budget.per().label());
        var figures = new Alert.Figures(
                (double) low.spent() / Math.max(1, budget.limit()),
                requireNonNull(config.monitoring().alerts().budget()),
                null);
        Alert.firing(NAME, tenant(turn), message, figures, turn).send(config.notices(), turn);
        return new Shortage(low.period(), low.spent(), turn.now(), turn.now() + REVIEW_MS);
    }

    @Override
    public long dueAt(Shortage shortage) {
        return Math.min(shortage.period(), shortage.reviewAt());
    }

    @Override
    public @Nullable Shortage wake(Shortage shortage, Turn turn) {
        if (turn.now() < shortage.period() && isLow(config, turn.key(), shortage.spent())) {
            return new Shortage(shortage.period(), shortage.spent(), shortage.since(), turn.now() + REVIEW_MS);
        }
        resolve(shortage, turn);
        return null;
    }

    private void resolve(Shortage shortage, Turn turn) {
        String message = "The budget of tenant " + tenant(turn) + " has a new period or a new limit.";
        Alert.resolved(NAME, tenant(turn), shortage.since(), message, turn).send(config.notices(), turn);
    }

    private static String tenant(Turn turn) {
        return requireNonNull(Config.tenantOf(turn.key()));
    }
}
