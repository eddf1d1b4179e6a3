package dev.weir.policy.gate;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.DeskMessage;
import org.jspecify.annotations.Nullable;

/**
 * Admits one partition's calls to one model, with permits that its gate leases to it.
 *
 * <p>Tickets wait here, beside their requests, so the gate's work does not grow with the traffic or the backlog.
 */
public final class DeskMachine implements Machine<Desk, DeskMessage> {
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
        return message.accept(new Clerk(requireNonNullElse(desk, Desk.NEW), turn));
    }

    @Override
    public long dueAt(Desk desk) {
        return desk.sweepFrom() != null ? 0 : desk.reportAt();
    }

    @Override
    public Desk wake(Desk desk, Turn turn) {
        return new Clerk(desk, turn).woken();
    }
}
