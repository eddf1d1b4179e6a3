package dev.weir.policy.arrival;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Event;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Arrival;
import dev.weir.policy.protocol.Lineage;
import dev.weir.policy.protocol.Replay;
import dev.weir.policy.request.Reception;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets each dead letter through once, however often and from wherever it is replayed. */
public final class ReplayMachine implements Machine<Replayed, Replay> {
    private final Reception reception;

    public ReplayMachine(Reception reception) {
        this.reception = reception;
    }

    @Override
    public char tag() {
        return 'p';
    }

    @Override
    public Class<Replayed> stateType() {
        return Replayed.class;
    }

    @Override
    public Class<Replay> messageType() {
        return Replay.class;
    }

    @Override
    public Replayed receive(@Nullable Replayed state, Replay replay, Turn turn) {
        if (state != null) {
            return state;
        }
        Event mark = Events.about(turn, Event.Type.REPLAYED, null, replay.by(), NEVER, replay.commandId());
        turn.publish(Turn.Outlet.REPLAYS, turn.key().getBytes(UTF_8), List.of(), mark);
        reception
                .receive(
                        new Arrival(replay.origin(), replay.value(), new Lineage(turn.key(), replay.transcript())),
                        turn.now())
                .ifPresent(routed -> Reception.forward(routed, turn));
        return new Replayed();
    }

    @Override
    public long dueAt(Replayed state) {
        return NEVER;
    }

    @Override
    public Replayed wake(Replayed state, Turn turn) {
        return state;
    }
}
