package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;

/** What an account takes. Its key is the account's name. */
public sealed interface BudgetMessage extends Message {
    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T reserve(Reserve reserve);

        T settle(Settle settle);

        T withdraw(StopWaiting withdrawal);
    }

    /** Asks for a call's worst case: {@code most} at its full output cap, {@code least} at the lowest useful one. */
    record Reserve(String run, AttemptId id, long least, long most) implements BudgetMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.reserve(this);
        }
    }

    /** A request that was told to wait for money no longer wants it. */
    record StopWaiting(String run) implements BudgetMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.withdraw(this);
        }
    }

    /** Ends a hold, once. */
    record Settle(Hold hold, long cost) implements BudgetMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.settle(this);
        }
    }

    /** Money that is set aside, in the period that ends at {@code period}. */
    record Hold(String account, long period, long amount) {}
}
