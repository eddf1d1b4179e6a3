package dev.weir.policy.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.CircuitStatus;
import dev.weir.model.CircuitStatus.Cause;
import dev.weir.model.CircuitStatus.State;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Model;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.protocol.News;
import dev.weir.policy.protocol.Symptom;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A model's circuit. Each change starts an epoch, and a call of an earlier epoch cannot move it.
 *
 * @param until when it is open, the time of the next probe; when it is probing, the time to give that probe up
 */
public record Circuit(State state, @Nullable Cause cause, int epoch, long since, long until) {
    static final Circuit NEW = new Circuit(State.CLOSED, null, 0, 0, 0);

    boolean isClosed() {
        return state == State.CLOSED;
    }

    Circuit opened(Cause why, long now, long probeAt) {
        return new Circuit(State.OPEN, why, epoch + 1, isClosed() ? now : since, probeAt);
    }

    Circuit probing(long giveUpAt) {
        return new Circuit(State.PROBING, cause, epoch + 1, since, giveUpAt);
    }

    Circuit closed(long now) {
        return new Circuit(State.CLOSED, null, epoch + 1, now, 0);
    }

    /** Takes in a probe's end or a provider's complaint. */
    Circuit after(News.Signal signal, Model.Breaker settings, long now) {
        boolean current = signal.epoch() == epoch;
        long soon = Math.max(signal.waitUntil(), now + settings.probeAfter().toMillis());
        long later = Math.max(signal.waitUntil(), now + settings.reopenFor().toMillis());
        if (current && signal.probe() && state == State.PROBING) {
            return switch (signal.symptom()) {
                case ALIVE, RATE_LIMITED -> closed(now);
                case FAULT -> opened(Cause.FAULTS, now, later);
                case QUOTA -> opened(Cause.QUOTA, now, later);
                case UNKNOWN -> opened(requireNonNull(cause), now, soon);
                case UNUSED -> opened(requireNonNull(cause), now, now);
            };
        }
        if (current && isClosed() && signal.symptom() == Symptom.QUOTA) {
            return opened(Cause.QUOTA, now, soon);
        }
        // Whichever call brings it, a longer wait holds.
        return state == State.OPEN && signal.waitMs() > 0 && signal.waitUntil() > until
                ? opened(requireNonNull(cause), now, signal.waitUntil())
                : this;
    }

    /** What a request that is refused is told. */
    Outcome refusal() {
        return switch (requireNonNullElse(cause, Cause.FAULTS)) {
            case FAULTS -> Outcome.PROVIDER_ERROR;
            case QUOTA -> Outcome.QUOTA;
            case HANGING -> Outcome.TIMEOUT;
            case MANUAL -> Outcome.MODEL_UNAVAILABLE;
        };
    }

    CircuitStatus status(String model) {
        Instant probeAt = state == State.OPEN && until != Machine.NEVER ? Instant.ofEpochMilli(until) : null;
        return new CircuitStatus(model, state, cause, Instant.ofEpochMilli(since), probeAt);
    }
}
