package dev.weir.policy.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Retry;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Turn.Hop;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.protocol.Symptom;
import dev.weir.policy.run.CallMachine.Progress;
import java.util.Optional;

/** The reactions of the matrix that a Call handles by itself: trying its stage again, or moving to the next. */
final class Recovery {
    /** A stated wait is often rounded down, and whoever shared it should not come back in the same instant. */
    private static final long MOST_EXTRA_WAIT_MS = 1_000;

    private final Scope scope;
    private final CallMachine calls;
    private final Retry retry;
    private final Classified reply;
    private final Call.Flight flight;
    private final Call call;

    /** {@code flying} is the Call as it stood while its job was out. */
    Recovery(Scope scope, Call flying, Classified reply) {
        this.scope = scope;
        this.calls = new CallMachine(scope);
        this.retry = scope.retry(flying);
        this.reply = reply;
        this.flight = flying.flight();
        this.call = flying.failed(reply.outcome());
    }

    Progress retry() {
        if (reply.cutShort()) {
            return stop(FailureReason.DEADLINE_EXCEEDED);
        }
        if (flight.permit().probe() && Symptom.of(reply) == Symptom.FAULT) {
            // A failed probe was made for the fleet, and costs the request no attempt.
            return standOff();
        }
        Tries tries = call.triesHere().withFault();
        return tries.faults() < attemptsAllowed()
                ? backOff(call.with(tries), tries.faults())
                : giveUpOnStage(call.with(tries));
    }

    Progress retryOnce() {
        Tries tries = call.triesHere().withOddity();
        return tries.oddities() == 1 && tries.faults() < retry.maxAttempts()
                ? backOff(call.with(tries), 1)
                : leave(call.with(tries));
    }

    Progress slowDown() {
        Tries tries = call.triesHere().withRateLimit();
        Call limited = call.with(tries);
        if (!waitsForStage() && tries.rateLimited() >= retry.maxRateLimited()) {
            return leave(limited);
        }
        if (tries.rateLimited() < poolSize()) {
            // The wait is this deployment's, and its gate keeps it. Another of the pool can go now.
            return calls.hop(limited, Hop.RETRY, scope.now());
        }
        return backOff(waitsForStage() ? limited.waiting(scope.now()) : limited, tries.rateLimited());
    }

    Progress standOff() {
        Call shutOut = call.turnedAway(flight.permit().model(), FailureReason.of(reply.outcome()));
        return new Chain(scope, shutOut).usable().size() > 1
                ? calls.hop(shutOut, Hop.FALLBACK, scope.now())
                : calls.seek(shutOut);
    }

    Progress makeRoom() {
        Usage usage = reply.usage();
        long used = requireNonNullElse(
                flight.quote().outputCap(), usage == null ? 0 : (int) Math.min(usage.output(), 1 << 24));
        Call roomier = call.with(call.triesHere().withOutputCap(Ints.saturatedCast(2 * used)));
        var chain = new Chain(scope, roomier);
        boolean hasRoom = call.triesHere().lessons().outputCap() == null
                && used > 0
                && chain.at(flight.permit().model())
                        .flatMap(option -> chain.quoter().quote(option, Money.UNLIMITED))
                        .filter(next -> requireNonNullElse(next.outputCap(), 0) > used)
                        .isPresent();
        return hasRoom
                ? calls.hop(roomier, Hop.RETRY, scope.now())
                : new Progress(call, new Stop(Stop.Exit.TRIAGE, FailureReason.TRUNCATED));
    }

    Progress withSchemaInPrompt() {
        return calls.hop(call.with(call.triesHere().withSchemaInPrompt()), Hop.RETRY, scope.now());
    }

    Progress nextStage() {
        Tries tries = call.triesHere().withFault();
        // A deployment that is gone says nothing of the others in its pool.
        return reply.outcome() == Outcome.MODEL_UNAVAILABLE && tries.faults() < poolSize()
                ? calls.hop(call.with(tries), Hop.RETRY, scope.now())
                : leave(call);
    }

    private Progress backOff(Call failed, int failures) {
        long delay = reply.waitMs() > 0 && reply.outcome() == Outcome.RATE_LIMIT
                ? statedWait()
                : Math.max(statedWait(), retry.delayAfter(failures, scope.turn().random()));
        long at = LongMath.saturatedAdd(scope.now(), delay);
        Allowance allowance = scope.allowance();
        if (at >= allowance.deadline()) {
            return !waitsForStage() && hasOtherStage(failed) ? leave(failed) : stop(FailureReason.DEADLINE_EXCEEDED);
        }
        boolean outwaited = (reply.waitMs() > 0 || failed.waitingSince() != null)
                && at > allowance.waitsUntil(requireNonNullElse(failed.waitingSince(), scope.now()));
        if (outwaited) {
            return giveUpOnStage(failed);
        }
        Optional<FailureReason> forbidden = allowance.forbidsCall(scope.now());
        if (forbidden.isPresent()) {
            return stop(forbidden.get());
        }
        scope.diary().waits(Event.Type.RETRY_SCHEDULED, flight.permit().model(), FailureReason.of(reply.outcome()), at);
        return calls.hop(failed, Hop.RETRY, at);
    }

    private long statedWait() {
        double extra = Math.min(MOST_EXTRA_WAIT_MS, reply.waitMs() * retry.jitter());
        return LongMath.saturatedAdd(
                reply.waitMs(), (long) (extra * scope.turn().random().nextDouble()));
    }

    /** A request that would rather wait, and is alone, must fail often enough to open the circuit that it waits behind. */
    private int attemptsAllowed() {
        Model model = scope.config().models().get(flight.permit().model());
        return waitsForStage() && model != null
                ? Math.max(retry.maxAttempts(), model.circuit().failures() + 1)
                : retry.maxAttempts();
    }

    /** For a stage that is unavailable: a task that would rather wait takes no lesser stage. */
    private Progress giveUpOnStage(Call failed) {
        return waitsForStage() ? stop(FailureReason.of(reply.outcome())) : leave(failed);
    }

    private Progress leave(Call failed) {
        Call left = failed.with(failed.triesHere().asSpent());
        return hasOtherStage(failed) ? calls.hop(left, Hop.FALLBACK, scope.now()) : calls.seek(left);
    }

    private boolean hasOtherStage(Call failed) {
        return !new Chain(scope, failed.with(failed.triesHere().asSpent()))
                .usable()
                .isEmpty();
    }

    private long poolSize() {
        return new Chain(scope, call)
                .usable().stream()
                        .filter(option -> option.stage().name().equals(call.stage()))
                        .count();
    }

    private boolean waitsForStage() {
        return scope.waitsForStage(call);
    }

    private Progress stop(FailureReason reason) {
        return new Progress(call, Stop.exhausted(reason));
    }
}
