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
 * @param paidCalls those for the answer that it is at
 * @param clockStartedAt the time of the first call or the first open circuit, from which the task's deadline counts
 */
public record History(
        List<Attempt> attempts,
        long tokensIn,
        long tokensOut,
        @Nullable Long cost,
        boolean unpriced,
        int paidCalls,
        @Nullable Long clockStartedAt,
        Trail trail) {
    /** A day of waiting can bring a thousand refused calls. The list keeps the first and the latest. */
    public static final int MAX_ATTEMPTS_LISTED = 64;

    /** What one attempt is charged. {@code cost} is null if its model has no price. */
    record Bill(Usage usage, @Nullable Long cost, boolean paid) {}

    static History atStartOf(Execution execution) {
        return new History(
                List.of(),
                0,
                0,
                null,
                false,
                0,
                null,
                new Trail(
                        execution.nature().inheritedSteps(),
                        execution.nature().inheritedBytes(),
                        null,
                        List.of(),
                        false));
    }

    History charged(Bill bill) {
        return new History(
                attempts,
                tokensIn + bill.usage().input(),
                tokensOut + bill.usage().output(),
                bill.cost() == null ? cost : Long.valueOf(spent() + bill.cost()),
                unpriced || (bill.cost() == null && bill.paid()),
                paidCalls,
                clockStartedAt,
                trail);
    }

    History with(Attempt attempt, boolean paid) {
        List<Attempt> listed = new ArrayList<>(attempts);
        if (listed.size() == MAX_ATTEMPTS_LISTED) {
            listed.remove(MAX_ATTEMPTS_LISTED / 2);
        }
        listed.add(attempt);
        return new History(
                listed, tokensIn, tokensOut, cost, unpriced, paidCalls + (paid ? 1 : 0), clockStartedAt, trail);
    }

    History along(Trail next) {
        return new History(attempts, tokensIn, tokensOut, cost, unpriced, paidCalls, clockStartedAt, next);
    }

    History withClockStarted(long at) {
        return clockStartedAt != null ? this : counting(paidCalls, at);
    }

    History paused(long millis) {
        return clockStartedAt == null ? this : counting(paidCalls, clockStartedAt + millis);
    }

    History withCallsRenewed() {
        return counting(0, clockStartedAt);
    }

    History renewed() {
        return counting(0, null);
    }

    History priced() {
        return charged(new Bill(Usage.NONE, 0L, false));
    }

    long spent() {
        return cost == null ? 0 : cost;
    }

    @Nullable
    BigDecimal costUsd() {
        return cost == null || unpriced ? null : Money.toUsd(cost);
    }

    private History counting(int calls, @Nullable Long clock) {
        return new History(attempts, tokensIn, tokensOut, cost, unpriced, calls, clock, trail);
    }
}
