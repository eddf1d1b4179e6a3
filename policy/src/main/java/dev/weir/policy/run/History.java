package dev.weir.policy.run;

import dev.weir.model.Attempt;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.money.Money;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an execution's attempts have used up.
 *
 * @param cost null until a model with a price is called
 * @param unpriced whether a model with no price was paid, so that the cost is unknown
 * @param clockStartedAt the time of the first call or the first open circuit, from which the task's deadline counts
 */
public record History(
        List<Attempt> attempts,
        long tokensIn,
        long tokensOut,
        @Nullable Long cost,
        boolean unpriced,
        int paidCalls,
        @Nullable Long clockStartedAt) {

    static final History EMPTY = new History(List.of(), 0, 0, null, false, 0, null);

    /** A day of waiting can bring a thousand refused calls. The list keeps the first and the latest. */
    public static final int MAX_ATTEMPTS_LISTED = 64;

    /** What one attempt is charged. {@code cost} is null if its model has no price. */
    record Bill(Usage usage, @Nullable Long cost, boolean paid) {}

    History with(Attempt attempt, Bill bill) {
        List<Attempt> listed = new ArrayList<>(attempts);
        if (listed.size() == MAX_ATTEMPTS_LISTED) {
            listed.remove(MAX_ATTEMPTS_LISTED / 2);
        }
        listed.add(attempt);
        return new History(
                listed,
                tokensIn + bill.usage().input(),
                tokensOut + bill.usage().output(),
                bill.cost() == null ? cost : Long.valueOf(spent() + bill.cost()),
                unpriced || (bill.cost() == null && bill.paid()),
                paidCalls + (bill.paid() ? 1 : 0),
                clockStartedAt);
    }

    History withClockStarted(long at) {
        return clockStartedAt != null
                ? this
                : new History(attempts, tokensIn, tokensOut, cost, unpriced, paidCalls, at);
    }

    History renewed() {
        return new History(attempts, tokensIn, tokensOut, cost, unpriced, 0, null);
    }

    History priced() {
        return new History(attempts, tokensIn, tokensOut, spent(), unpriced, paidCalls, clockStartedAt);
    }

    long spent() {
        return cost == null ? 0 : cost;
    }

    @Nullable
    BigDecimal costUsd() {
        return cost == null || unpriced ? null : Money.toUsd(cost);
    }
}
