package dev.weir.policy.alert;

import dev.weir.model.CircuitStatus;
import dev.weir.policy.alert.Outage.Phase;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AlertMessage.CircuitMoved;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells when a circuit opens, and when it has stayed closed. The more it flaps, the longer it must stay closed. */
public final class OutageMachine implements Machine<Outage, CircuitMoved> {
    private static final String NAME = "circuit";
    private static final long FIRST_CALM_MS = Duration.ofMinutes(1).toMillis();
    private static final int GROWTH = 5;
    private static final long LONGEST_CALM_MS = Duration.ofHours(1).toMillis();
    private static final long REMEMBER_MS = Duration.ofHours(1).toMillis();

    private final Config config;

    public OutageMachine(Config config) {
        this.config = config;
    }

    @Override
    public char tag() {
        return 'O';
    }

    @Override
    public Class<Outage> stateType() {
        return Outage.class;
    }

    @Override
    public Class<CircuitMoved> messageType() {
        return CircuitMoved.class;
    }

    @Override
    public @Nullable Outage receive(@Nullable Outage outage, CircuitMoved moved, Turn turn) {
        CircuitStatus.Cause cause = moved.cause();
        if (cause == null) {
            return outage == null || outage.phase() != Phase.OPEN
                    ? outage
                    : new Outage(Phase.CLOSED, outage.since(), outage.calmMs(), turn.now() + outage.calmMs());
        }
        long calmMs = outage == null ? FIRST_CALM_MS : Math.min(LONGEST_CALM_MS, GROWTH * outage.calmMs());
        if (outage != null && outage.phase() == Phase.CLOSED) {
            return new Outage(Phase.OPEN, outage.since(), calmMs, NEVER);
        }
        Alert.firing(NAME, turn.key(), "The circuit of " + turn.key() + " is open: " + why(cause) + ".", null, turn)
                .send(config.notices(), turn);
        return new Outage(Phase.OPEN, turn.now(), calmMs, NEVER);
    }

    @Override
    public long dueAt(Outage outage) {
        return outage.dueAt();
    }

    @Override
    public @Nullable Outage wake(Outage outage, Turn turn) {
        if (outage.phase() == Phase.OVER) {
            return null;
        }
        Alert.resolved(NAME, turn.key(), outage.since(), "The circuit of " + turn.key() + " is closed again.", turn)
                .send(config.notices(), turn);
        return new Outage(Phase.OVER, outage.since(), outage.calmMs(), turn.now() + REMEMBER_MS);
    }

    private static String why(CircuitStatus.Cause cause) {
        return switch (cause) {
            case FAULTS -> "its calls fail";
            case QUOTA -> "its quota is used up";
            case HANGING -> "its calls have stopped coming back";
            case MANUAL -> "somebody opened it";
        };
    }
}
