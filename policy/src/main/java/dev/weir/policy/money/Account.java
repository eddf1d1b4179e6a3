package dev.weir.policy.money;

import dev.weir.policy.config.Budget;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;

/**
 * What one budget has used in the period that ends at {@code period}.
 *
 * @param waiters places in the queue of requests that wait for money; one that was served out of turn is empty
 * @param head the number of the first of them
 */
public record Account(long period, long spent, long held, int waiters, long head, long wakeAt) implements Stored {
    static final Account NEW = new Account(0, 0, 0, 0, 0, Machine.NEVER);

    /**
     * What was held in an earlier period is settled there, and so no longer counts. A clock that is behind may see the
     * next period here already; one that ends later still is left from a budget with longer periods.
     */
    Account in(Budget.Period per, long now) {
        long current = per.endOf(now);
        return current > period || (current < period && per.endOf(current) < period)
                ? new Account(current, 0, 0, waiters, head, wakeAt)
                : this;
    }

    Account plus(long moreSpent, long moreHeld) {
        return new Account(period, spent + moreSpent, held + moreHeld, waiters, head, wakeAt);
    }

    Account queue(int nowWaiting, long nowHead, long nextWake) {
        return new Account(period, spent, held, nowWaiting, nowHead, nowWaiting == 0 ? Machine.NEVER : nextWake);
    }

    /** Where a request stands in the account's queue. */
    public record Place(String name) implements Stored {}
}
