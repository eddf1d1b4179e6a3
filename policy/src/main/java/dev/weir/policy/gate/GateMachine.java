package dev.weir.policy.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.CircuitStatus;
import dev.weir.model.CircuitStatus.Cause;
import dev.weir.model.CircuitStatus.State;
import dev.weir.model.Event;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AlertMessage;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.News;
import dev.weir.policy.protocol.Symptom;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One model's circuit and limits, for the whole fleet. It learns from its desks' reports; {@link Round} answers them. */
public final class GateMachine implements Machine<Gate, GateMessage> {
    private final Config config;

    public GateMachine(Config config) {
        this.config = config;
    }

    @Override
    public boolean isHub() {
        return true;
    }

    @Override
    public char tag() {
        return 'g';
    }

    @Override
    public Class<Gate> stateType() {
        return Gate.class;
    }

    @Override
    public Class<GateMessage> messageType() {
        return GateMessage.class;
    }

    @Override
    public Gate receive(@Nullable Gate state, GateMessage message, Turn turn) {
        Rules rules = Rules.of(config.callee(turn.key()));
        Gate gate = state != null
                ? state
                : new Gate(
                        Circuit.NEW,
                        Pulse.NEW,
                        Pace.startingAt(rules.firstRate()),
                        Demand.NONE,
                        Meter.NEW,
                        List.of(),
                        0,
                        0,
                        NEVER,
                        0);
        Gate informed = switch (message) {
            case GateMessage.Report report ->
                judge(count(gate, report, rules, turn.now()), report.news(), rules, turn.now());
            case GateMessage.Switch command -> {
                Circuit circuit = gate.circuit();
                Events.publish(
                        turn,
                        turn.key(),
                        Events.about(turn, Event.Type.COMMAND_APPLIED, turn.key(), null, NEVER, command.id()));
                if (command.open()) {
                    yield move(gate, circuit.opened(Cause.MANUAL, turn.now(), NEVER), turn.now());
                }
                Gate resumed = gate.relieved(turn.now());
                yield circuit.isClosed() ? resumed : move(resumed, circuit.closed(turn.now()), turn.now());
            }
        };
        return answer(gate, informed, rules, turn);
    }

    @Override
    public long dueAt(Gate gate) {
        return gate.wakeAt();
    }

    @Override
    public Gate wake(Gate gate, Turn turn) {
        Rules rules = Rules.of(config.callee(turn.key()));
        Circuit circuit = gate.circuit();
        if (!rules.configured() && !circuit.isClosed()) {
            // Its tickets must be granted to find out that the model is gone.
            circuit = circuit.closed(turn.now());
        } else if (circuit.state() == State.PROBING && turn.now() >= circuit.until()) {
            circuit = circuit.opened(requireNonNull(circuit.cause()), turn.now(), turn.now());
        }
        return answer(gate, move(gate, circuit, turn.now()), rules, turn);
    }

    private static Gate count(Gate gate, GateMessage.Report report, Rules rules, long now) {
        News news = report.news();
        List<Seat> seats = new ArrayList<>(gate.seats());
        if (seats.stream().noneMatch(seat -> seat.partition() == report.partition())) {
            seats.add(Seat.of(report.partition()));
        }
        seats.replaceAll(seat -> seat.partition() == report.partition() ? seat.with(report) : seat);
        Meter meter = gate.meter().learning(news.answers(), now);
        if (meter.tokenLimit(rules.allowed()) != gate.meter().tokenLimit(rules.allowed())) {
            seats.replaceAll(Seat::untold);
        }
        Meter.Stated stated = meter.requests();
        Meter.Stated statedBefore = gate.meter().requests();
        Pace pace = stated != null
                        && statedBefore != null
                        && stated.limit() != statedBefore.limit()
                        && Double.isFinite(stated.perSecond())
                ? gate.pace().resetTo(stated.perSecond())
                : gate.pace();
        meter = meter.charged(
                (double) now,
                news.permits().spareTaken(),
                news.permits().tokenDebt(),
                rules.callsPerSecond(pace, meter),
                meter.mostTokensPerSecond(rules.allowed()));
        return new Gate(
                gate.circuit(),
                gate.pulse().with(news, now),
                pace,
                gate.demand().with(news, now),
                meter,
                seats,
                gate.next(),
                gate.announcedAt(),
                gate.wakeAt(),
                gate.lateMs());
    }

    private static Gate judge(Gate counted, News news, Rules rules, long now) {
        Gate gate = counted;
        Circuit circuit = gate.circuit();
        if (circuit.isClosed() && gate.pulse().isDown(news, gate.running(), rules.breaker(), now)) {
            circuit = circuit.opened(
                    Cause.FAULTS, now, now + rules.breaker().probeAfter().toMillis());
        } else if (circuit.isClosed()
                && news.permits().taken() > 0
                && gate.pulse().isHanging(rules.timeout())) {
            // It is only a suspicion, so a probe goes at once and any answer lifts it.
            circuit = circuit.opened(Cause.HANGING, now, now);
        } else if (circuit.cause() == Cause.HANGING && news.answers().alive() > 0) {
            circuit = circuit.closed(now);
        }
        gate = move(gate, circuit, now);
        for (News.Signal signal : news.signals()) {
            gate = move(gate, gate.circuit().after(signal, rules.breaker(), now), now);
            if (signal.symptom() == Symptom.RATE_LIMITED) {
                double sending = rules.callsPerSecond(gate.pace(), gate.meter());
                double known = gate.meter().mostCallsPerSecond(rules.allowed());
                long dealtUntil = Math.min((long) gate.meter().nextCallAt(now), Round.horizon(gate.lateMs(), now));
                Pace cut = gate.pace().limited(signal, gate.pulse(), sending, known, dealtUntil, now);
                gate = gate.with(gate.circuit(), gate.pulse(), cut);
            }
        }
        return gate;
    }

    /** A model that was down comes back to a trickle. One that was merely slow goes on as it was. */
    private static Gate move(Gate gate, Circuit next, long now) {
        if (gate.circuit().isClosed() || !next.isClosed()) {
            return gate.with(next, gate.pulse(), gate.pace());
        }
        Pace pace = gate.circuit().cause() == Cause.HANGING
                ? gate.pace()
                : gate.pace().recovering(gate.demand().with(News.NONE, now), gate.waiting(), now);
        return gate.with(next, gate.pulse().restarted(now), pace);
    }

    private Gate answer(Gate before, Gate informed, Rules rules, Turn turn) {
        // Planners ask their own partition's desk whether a tool is to be offered, be it one that has never called it.
        boolean toAll = !informed.circuit().isClosed() && config.tools().containsKey(turn.key());
        Gate after = new Round(toAll ? informed.seating(turn.partitions()) : informed, rules, turn).deal();
        if (!after.circuit().equals(before.circuit())) {
            CircuitStatus status = after.circuit().status(turn.key());
            turn.publish(Turn.Outlet.CIRCUITS, turn.key().getBytes(UTF_8), List.of(), status);
            String detail = status.state().label()
                    + (status.cause() == null ? "" : ": " + status.cause().label());
            long until = status.probeAt() == null ? NEVER : status.probeAt().toEpochMilli();
            Events.publish(
                    turn, turn.key(), Events.about(turn, Event.Type.CIRCUIT_CHANGED, turn.key(), detail, until, null));
            if (config.monitoring().alerts().circuit()
                    && after.circuit().isClosed() != before.circuit().isClosed()) {
                turn.tell(turn.key(), new AlertMessage.CircuitMoved(status.cause()));
            }
        }
        return after;
    }
}
