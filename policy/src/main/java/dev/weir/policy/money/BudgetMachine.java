package dev.weir.policy.money;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Event;
import dev.weir.policy.alert.ShortageMachine;
import dev.weir.policy.config.Budget;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AlertMessage;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.BudgetMessage.Hold;
import dev.weir.policy.protocol.BudgetMessage.Reserve;
import dev.weir.policy.protocol.RunMessage;
import org.jspecify.annotations.Nullable;

/** Keeps one budget for the whole fleet. What is spent and what is held never add up to more than its limit. */
public final class BudgetMachine implements Machine<Account, BudgetMessage> {
    private static final int WAKES_PER_TURN = 100;
    /** The waiters again, cheapest first. A name ends in that of the waiter's row in the queue. */
    private static final String BY_PRICE = "price/";

    private static final String BY_RUN = "run/";

    /** Waiters are looked at this often, in case the limit has been raised or the period has ended. */
    private static final long RECHECK_MS = 2_000;
    /** About as long as a waiter takes to come back for its money. */
    private static final long ROUND_TRIP_MS = 80;

    private static final Budget NO_CAP = new Budget(Money.UNLIMITED, Budget.Period.TOTAL, Budget.OnExhausted.FAIL);

    private final Config config;

    public BudgetMachine(Config config) {
        this.config = config;
    }

    /** The detail of the event which says that requests wait because an account is used up. */
    public static String exhaustion(String account) {
        return "the budget of " + account + " is used up";
    }

    @Override
    public char tag() {
        return 'b';
    }

    @Override
    public Class<Account> stateType() {
        return Account.class;
    }

    @Override
    public Class<BudgetMessage> messageType() {
        return BudgetMessage.class;
    }

    @Override
    public Account receive(@Nullable Account state, BudgetMessage message, Turn turn) {
        Budget budget = config.budgets().getOrDefault(turn.key(), NO_CAP);
        Account account = current(requireNonNullElse(state, Account.NEW), turn);
        return switch (message) {
            case Reserve reserve -> reserve(account, budget, reserve, turn);
            case BudgetMessage.StopWaiting withdrawal -> {
                Account.Place place = turn.rows().find(BY_RUN + withdrawal.run(), Account.Place.class);
                if (place != null) {
                    dequeue(place.name(), turn.rows().get(place.name(), Reserve.class), turn);
                }
                yield account;
            }
            case BudgetMessage.Settle settle -> {
                Hold hold = settle.hold();
                Account settled =
                        hold.period() == account.period() ? account.plus(settle.cost(), -hold.amount()) : account;
                if (ShortageMachine.isLow(config, turn.key(), settled.spent())) {
                    turn.tell(turn.key(), new AlertMessage.RunningLow(settled.period(), settled.spent()));
                }
                yield wakeWaiters(settled, budget, turn);
            }
        };
    }

    @Override
    public long dueAt(Account account) {
        return account.wakeAt();
    }

    @Override
    public Account wake(Account account, Turn turn) {
        return wakeWaiters(current(account, turn), config.budgets().getOrDefault(turn.key(), NO_CAP), turn);
    }

    private Account current(Account account, Turn turn) {
        Budget budget = config.budgets().get(turn.key());
        return budget == null ? account : account.in(budget.per(), turn.now());
    }

    private static Account reserve(Account account, Budget budget, Reserve reserve, Turn turn) {
        long left = budget.limit() - account.spent();
        if (left < reserve.least()) {
            boolean waits = waitsFor(budget, reserve);
            turn.send(Turn.Hop.GATE, reserve.run(), new RunMessage.Unfunded(reserve.id(), turn.key(), waits));
            return waits ? enqueue(account, reserve, turn) : account;
        }
        // The output cap is lowered only for money that is gone, never for money that others may give back.
        long amount = Math.min(reserve.most(), left);
        if (amount > left - account.held()) {
            turn.send(Turn.Hop.GATE, reserve.run(), new RunMessage.Unfunded(reserve.id(), turn.key(), true));
            return enqueue(account, reserve, turn);
        }
        turn.send(
                Turn.Hop.GATE,
                reserve.run(),
                new RunMessage.Funded(reserve.id(), new Hold(turn.key(), account.period(), amount)));
        return account.plus(0, amount);
    }

    /** A new period cannot help a call that is dearer than the whole budget. A total can only be raised. */
    private static boolean waitsFor(Budget budget, Reserve reserve) {
        return budget.onExhausted() == Budget.OnExhausted.WAIT
                && (budget.limit() >= reserve.least() || budget.per() == Budget.Period.TOTAL);
    }

    private static Account enqueue(Account account, Reserve reserve, Turn turn) {
        String row = Rows.ordered(account.head() + account.waiters());
        turn.rows().put(row, reserve);
        turn.rows().put(priceRow(reserve) + row, reserve);
        turn.rows().put(BY_RUN + reserve.run(), new Account.Place(row));
        return account.queue(
                account.waiters() + 1, account.head(), Math.min(account.wakeAt(), turn.now() + RECHECK_MS));
    }

    /** Sends as many waiters back for a permit as the free money could serve.  */
    private static Account wakeWaiters(Account account, Budget budget, Turn turn) {
        long left = budget.limit() - account.spent();
        long free = left - account.held();
        int passed = 0;
        int woken = 0;
        for (; passed < account.waiters() && woken < WAKES_PER_TURN; woken++) {
            String row = Rows.ordered(account.head() + passed);
            Reserve waiter = turn.rows().find(row, Reserve.class);
            if (waiter == null) {
                passed++;
                continue;
            }
            boolean overtaken = left < waiter.least() && waitsFor(budget, waiter);
            if (overtaken) {
                // It waits for a new period or a higher limit, and must not hold up those that can be paid for now.
                Rows.Row<Reserve> cheapest =
                        turn.rows().scan(BY_PRICE, "", 1, Reserve.class).getFirst();
                waiter = cheapest.value();
                row = cheapest.name().substring(priceRow(waiter).length());
                if (left < waiter.least()) {
                    announceExhaustion(account, turn);
                    break;
                }
            }
            long needs = left < waiter.least() ? 0 : Math.min(waiter.most(), left);
            if (needs > 0 && needs > free) {
                break;
            }
            free -= needs;
            passed += overtaken ? 0 : 1;
            dequeue(row, waiter, turn);
            turn.send(Turn.Hop.GATE, waiter.run(), new RunMessage.Resume(waiter.id(), 0));
        }
        long wakeAt = woken == WAKES_PER_TURN && (free == left - account.held() || budget.limit() == Money.UNLIMITED)
                ? turn.now()
                : account.wakeAt() > turn.now() ? account.wakeAt() : turn.now() + RECHECK_MS;
        if (woken > 0 && account.held() == 0) {
            // If those have given up, no settlement will come to wake the next.
            wakeAt = Math.min(wakeAt, turn.now() + ROUND_TRIP_MS);
        }
        return account.queue(account.waiters() - passed, account.head() + passed, wakeAt);
    }

    private static void dequeue(String row, Reserve waiter, Turn turn) {
        turn.rows().delete(row);
        turn.rows().delete(priceRow(waiter) + row);
        turn.rows().delete(BY_RUN + waiter.run());
    }

    private static void announceExhaustion(Account account, Turn turn) {
        if (account.wakeAt() <= turn.now()) {
            Events.publish(
                    turn,
                    turn.key(),
                    Events.about(turn, Event.Type.WAITING, null, exhaustion(turn.key()), NEVER, null));
        }
    }

    private static String priceRow(Reserve waiter) {
        return BY_PRICE + Rows.ordered(waiter.least());
    }
}
