package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Retry;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Turn.Hop;
import dev.weir.policy.protocol.RunMessage.Classified;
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
    private final Quote quote;
    private final Call call;

    /** {@code flying} is the Call as it stood while its job was out. */
    Recovery(Scope scope, Call flying, Classified reply) {
        this.scope = scope;
        this.calls = new CallMachine(scope);
        this.retry = scope.task().retry();
        this.reply = reply;
        this.quote = flying.flight().quote();
        this.call = flying.failed(reply.outcome());
    }

    Progress retry() {
        if (reply.cutShort()) {
            return stop(FailureReason.DEADLINE_EXCEEDED);
        }
        Tries tries = call.triesHere().withFault();
        return tries.faults() < retry.maxAttempts() ? backOff(tries, tries.faults()) : giveUpOnStage(tries);
    }

    Progress retryOnce() {
        Tries tries = call.triesHere().withOddity();
        return tries.oddities() == 1 && tries.faults() < retry.maxAttempts() ? backOff(tries, 1) : leave(tries);
    }

    Progress slowDown() {
        Tries tries = call.triesHere().withRateLimit();
        if (waitsForStage()) {
            return new Recovery(this, call.waiting(scope.now())).backOff(tries, tries.rateLimited());
        }
        return tries.rateLimited() < retry.maxRateLimited() ? backOff(tries, tries.rateLimited()) : leave(tries);
    }

    Progress standOff() {
        Call shutOut = call.turnedAway(FailureReason.of(reply.outcome()));
        return new Chain(scope, shutOut).usable().size() > 1
                ? calls.hop(shutOut, Hop.FALLBACK, scope.now())
                : calls.seek(shutOut);
    }

    Progress makeRoom() {
        Usage usage = reply.usage();
        long used = requireNonNullElse(quote.outputCap(), usage == null ? 0 : (int) Math.min(usage.output(), 1 << 24));
        Call roomier = call.with(call.triesHere().withOutputCap(Ints.saturatedCast(2 * used)));
        boolean hasRoom = call.triesHere().outputCap() == null
                && used > 0
                && new Chain(scope, roomier)
                        .quote(requireNonNull(call.stage()))
                        .filter(next -> requireNonNull(next.outputCap()) > used)
                        .isPresent();
        return hasRoom
                ? calls.hop(roomier, Hop.RETRY, scope.now())
                : new Progress(call, new Stop(Stop.Exit.TRIAGE, FailureReason.TRUNCATED));
    }

    Progress withSchemaInPrompt() {
        return calls.hop(call.with(call.triesHere().withSchemaInPrompt()), Hop.RETRY, scope.now());
    }

    Progress nextStage() {
        return leave(call.triesHere());
    }

    private Progress backOff(Tries tries, int failures) {
        long delay = reply.waitMs() > 0 && reply.outcome() == Outcome.RATE_LIMIT
                ? statedWait()
                : Math.max(statedWait(), retry.delayAfter(failures, scope.turn().random()));
        long at = LongMath.saturatedAdd(scope.now(), delay);
        Allowance allowance = scope.allowance();
        if (at >= allowance.deadline()) {
            return !waitsForStage() && hasOtherStage(tries) ? leave(tries) : stop(FailureReason.DEADLINE_EXCEEDED);
        }
        boolean outwaited = (reply.waitMs() > 0 || call.waitingSince() != null)
                && at > allowance.waitsUntil(requireNonNullElse(call.waitingSince(), scope.now()));
        if (outwaited) {
            return giveUpOnStage(tries);
        }
        Optional<FailureReason> forbidden = allowance.forbidsCall(scope.now());
        if (forbidden.isPresent()) {
            return stop(forbidden.get());
        }
        scope.diary()
                .waits(Event.Type.RETRY_SCHEDULED, requireNonNull(call.stage()), FailureReason.of(reply.outcome()), at);
        return calls.hop(call.with(tries), Hop.RETRY, at);
    }

    private long statedWait() {
        double extra = Math.min(MOST_EXTRA_WAIT_MS, reply.waitMs() * retry.jitter());
        return LongMath.saturatedAdd(
                reply.waitMs(), (long) (extra * scope.turn().random().nextDouble()));
    }

    /** For a stage that is unavailable: a task that would rather wait takes no lesser stage. */
    private Progress giveUpOnStage(Tries tries) {
        return waitsForStage() ? stop(FailureReason.of(reply.outcome())) : leave(tries);
    }

    private Progress leave(Tries tries) {
        Call left = call.with(tries.asSpent());
        return hasOtherStage(tries) ? calls.hop(left, Hop.FALLBACK, scope.now()) : calls.seek(left);
    }

    private boolean hasOtherStage(Tries tries) {
        return !new Chain(scope, call.with(tries.asSpent())).usable().isEmpty();
    }

    private boolean waitsForStage() {
        return scope.task().onUnavailable() == Task.OnUnavailable.WAIT;
    }

    private Progress stop(FailureReason reason) {
        return new Progress(call, Stop.exhausted(reason));
    }

    private Recovery(Recovery other, Call call) {
        this.scope = other.scope;
        this.calls = other.calls;
        this.retry = other.retry;
        this.reply = other.reply;
        this.quote = other.quote;
        this.call = call;
    }
}
