package dev.weir.policy.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import dev.weir.model.FailureReason;
import dev.weir.policy.config.Price;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.money.Money;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every cap on one execution, and what is left of it. */
record Allowance(Task task, Execution execution, History history) {
    /** The output cap where a cost cap needs one and the configuration gives none. */
    private static final int DEFAULT_OUTPUT_TOKENS = 4_096;

    /** Below this, lowering the cap to fit the money would only buy a cut-off answer. */
    private static final int LEAST_OUTPUT_TOKENS = 64;

    /** Why no further call may start, if none may. */
    Optional<FailureReason> forbidsCall(long now) {
        if (now >= deadline()) {
            return Optional.of(FailureReason.DEADLINE_EXCEEDED);
        }
        return history.paidCalls() >= task.caps().maxCalls() ? Optional.of(FailureReason.CALL_LIMIT) : Optional.empty();
    }

    boolean allowsCorrection(int made) {
        return made < task.caps().maxCorrections();
    }

    long deadline() {
        Long started = history.clockStartedAt();
        return Math.min(
                execution.retrial() != null
                        ? Machine.NEVER
                        : after(
                                execution.acceptedAt() + execution.pausedMs(),
                                execution.terms().maxLatencyMs()),
                started == null ? Machine.NEVER : after(started, task.caps().maxLatencyMs()));
    }

    /** The task's time limit, for a call that may be the one to start its clock. */
    long allowedMs() {
        return requireNonNullElse(task.caps().maxLatencyMs(), Machine.NEVER);
    }

    /** For recall's wait for a permit, and again for its call, so that the answer keeps most of the time. */
    long recallMs(long now) {
        return Math.min(deadline() - now, allowedMs()) / 4;
    }

    long waitsUntil(long waitingSince) {
        return after(waitingSince, task.caps().maxWait().toMillis());
    }

    /** For a request that waits behind other requests. */
    long waitsForOthersUntil(long now) {
        return Math.min(deadline(), waitsUntil(now));
    }

    long moneyLeft() {
        BigDecimal taskCap = task.caps().maxCostUsd();
        long cap = Math.min(
                taskCap == null ? Money.UNLIMITED : Money.fromUsd(taskCap),
                requireNonNullElse(execution.terms().maxCost(), Money.UNLIMITED));
        return cap == Money.UNLIMITED ? cap : cap - history.spent();
    }

    /** A call's worst case, with its output cap lowered to fit {@code money}; empty if it cannot fit. */
    static Optional<Quote> quote(Price price, @Nullable Integer outputCap, long inputTokens, long money) {
        long forOutput = money - Money.cost(price, new Usage(inputTokens, 0, 0));
        int wanted = requireNonNullElse(outputCap, DEFAULT_OUTPUT_TOKENS);
        int least = Math.min(wanted, LEAST_OUTPUT_TOKENS);
        int output = forOutput < 0 ? 0 : (int) Math.min(wanted, Money.outputTokens(price, forOutput));
        return output < least
                ? Optional.empty()
                : Optional.of(new Quote(
                        output,
                        Money.cost(price, new Usage(inputTokens, 0, output)),
                        Money.cost(price, new Usage(inputTokens, 0, least))));
    }

    private static long after(long start, @Nullable Long millis) {
        return millis == null ? Machine.NEVER : LongMath.saturatedAdd(start, millis);
    }
}
