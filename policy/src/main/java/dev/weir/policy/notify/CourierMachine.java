package dev.weir.policy.notify;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.CourierMessage;
import org.jspecify.annotations.Nullable;

/** Posts each body at least once. A receiver that is down or hangs gets one post at a time, and holds up nothing else. */
public final class CourierMachine implements Machine<Courier, CourierMessage> {
    private final Config config;

    public CourierMachine(Config config) {
        this.config = config;
    }

    @Override
    public boolean isHub() {
        return true;
    }

    @Override
    public char tag() {
        return 'h';
    }

    @Override
    public Class<Courier> stateType() {
        return Courier.class;
    }

    @Override
    public Class<CourierMessage> messageType() {
        return CourierMessage.class;
    }

    @Override
    public Courier receive(@Nullable Courier state, CourierMessage message, Turn turn) {
        if (state == null) {
            Errand.open(turn.rows());
        }
        return new Errand(requireNonNullElse(state, Courier.NEW), turn).take(message);
    }

    @Override
    public long dueAt(Courier courier) {
        return Errand.dueAt(courier);
    }

    @Override
    public Courier wake(Courier courier, Turn turn) {
        return new Errand(courier, turn).woken(config.webhook(turn.key()) != null);
    }

    @Override
    public Courier restarted(Courier courier, Turn turn) {
        Errand.open(turn.rows());
        return courier;
    }
}
