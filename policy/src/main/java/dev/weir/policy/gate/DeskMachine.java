package dev.weir.policy.gate;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.DeskMessage;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits one partition's calls to one model, with permits that its gate leases to it.
 *
 * <p>Tickets wait here, beside their requests, so the gate's work does not grow with the traffic or the backlog.
 */
public final class DeskMachine implements Machine<Desk, DeskMessage> {
    private final Chains chains;
    private final LongSupplier maxBytesOut;

    /** {@code maxBytesOut} is a desk's part of the payloads that an executor holds for one model. */
    public DeskMachine(Config config, LongSupplier maxBytesOut) {
        this.chains = Chains.of(config);
        this.maxBytesOut = maxBytesOut;
    }

    @Override
    public boolean isHub() {
        return true;
    }

    @Override
    public char tag() {
        return 'd';
    }

    @Override
    public Class<Desk> stateType() {
        return Desk.class;
    }

    @Override
    public Class<DeskMessage> messageType() {
        return DeskMessage.class;
    }

    @Override
    public Desk receive(@Nullable Desk desk, DeskMessage message, Turn turn) {
        if (desk == null) {
            Line.open(turn.rows());
        }
        return clerk(requireNonNullElse(desk, Desk.NEW), turn).take(message);
    }

    @Override
    public long dueAt(Desk desk) {
        return desk.sweepFrom() != null ? 0 : desk.reportAt();
    }

    @Override
    public Desk wake(Desk desk, Turn turn) {
        return clerk(desk, turn).woken();
    }

    @Override
    public Desk restarted(Desk desk, Turn turn) {
        Line.open(turn.rows());
        return clerk(desk, turn).restarted();
    }

    private Clerk clerk(Desk desk, Turn turn) {
        return new Clerk(desk, turn, chains, maxBytesOut.getAsLong());
    }
}
