package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;

/** What an account takes. Its key is the account's name. */
public sealed interface BudgetMessage extends Message {

    /** Asks for a call's worst case: {@code most} at its full output cap, {@code least} at the lowest useful one. */
    record Reserve(String run, AttemptId id, long least, long most) implements BudgetMessage {}

    /** A request that was told to wait for money no longer wants it. */
    record StopWaiting(String run) implements BudgetMessage {}

    /** Ends a hold, once. */
    record Settle(Hold hold, long cost) implements BudgetMessage {}

    /** Money that is set aside, in the period that ends at {@code period}. */
    record Hold(String account, long period, long amount) {}
}
