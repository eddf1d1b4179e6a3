package dev.weir.policy.gate;

import static java.util.Objects.requireNonNull;

import dev.weir.model.CircuitStatus.State;
import dev.weir.model.Event;
import dev.weir.model.Outcome;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.DeskMessage.Lease;
import dev.weir.policy.protocol.DeskMessage.Outlook;
import dev.weir.policy.protocol.News;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** One dealing of a gate's permits to its desks: start times for the tickets that wait, then spares for those to come. */
final class Round {
    /** A slot needs about this long to reach an executor. */
    private static final long LEAD_MS = 40;

    /** Slots are dealt this far ahead. Further would smooth more over a late tick, and react later to a 429. */
    private static final long HORIZON_MS = 160;

    /**
     * When rounds come late, a slot waits about as long at each of its hops. Unless it is dealt that much further ahead,
     * calls start late and in bunches, which a provider's limit refuses.
     */
    private static final int HOPS_TO_A_CALL = 2;

    private static final long MOST_LATENESS_MS = 250;
    private static final double LATENESS_MEMORY_MS = 2_000;

    /** Calls that are late bunch up, so the grace must be within the share of a minute's limit that is left unused. */
    private static final long GRACE_MS = 1_000;

    private static final long LONG_GRACE_MS = 10_000;
    /** Spares for this long spare a steady trickle the trip through the gate, even while other models make that slow. */
    private static final double SPARE_SECONDS = 4;

    private static final double FREE_RATE = 320;

    private static final long AHEAD_OF_PACE_MS = 750;
    private static final long TICK_MS = 40;
    private static final long MOST_CATCH_UP_MS = 2_000;
    private static final long IDLE_TICK_MS = 1_000;
    private static final long ANNOUNCE_EVERY_MS = 2_000;

    /** Keeps a desk's turn short, and slots from piling up before a desk that is away. */
    private static final int MOST_SLOTS_OUT = 500;

    private static final double DOUBTFUL_SECONDS = 0.2;

    /** A probe's process may die, which takes this long to notice. */
    private static final long PROBE_SLACK_MS = 60_000;

    /** Requests that can go elsewhere do not sit out a longer pause. */
    private static final long LONGEST_PAUSE_MS = 300_000;

    private final Gate gate;
    private final Rules rules;
    private final Turn turn;
    private final long now;
    private final List<Seat> seats;
    private final List<List<Long>> slots;
    private final Pace pace;
    private final double callsPerSecond;
    private final double tokensPerSecond;
    private final long earliestSlot;
    private final double lateMs;
    private final long horizon;
    private final int mostSlotsOut;
    private Circuit circuit;
    private Meter meter;
    private int next;
    private int room;

    Round(Gate gate, Rules rules, Turn turn) {
        this.gate = gate;
        this.rules = rules;
        this.turn = turn;
        this.now = turn.now();
        this.seats = gate.seats();
        this.slots = seats.stream().<List<Long>>map(seat -> new ArrayList<>()).toList();
        this.circuit = gate.circuit();
        this.meter = gate.meter();
        this.pace = circuit.isClosed()
                ? gate.pace()
                        .grown(
                                gate.demand().with(News.NONE, now),
                                gate.waiting(),
                                meter.mostCallsPerSecond(rules.allowed()),
                                meter.knowsALimit(rules.allowed()),
                                gate.lagMs(),
                                now)
                : gate.pace();
        this.callsPerSecond = rules.callsPerSecond(pace, meter);
        this.tokensPerSecond = meter.mostTokensPerSecond(rules.allowed());
        // Far from any limit, a round that comes late makes up for it. Else a busy pipeline would throttle itself.
        boolean behind = isFree() && gate.wakeAt() < now;
        this.earliestSlot = LEAD_MS + (behind ? Math.max(gate.wakeAt(), now - MOST_CATCH_UP_MS) : now);
        this.lateMs =
                Math.max(gate.lateMs() * Math.exp(-Math.abs(now - gate.pace().grownAt()) / LATENESS_MEMORY_MS), (double)
                        Math.clamp(now - gate.wakeAt(), 0, MOST_LATENESS_MS));
        this.horizon = horizon(lateMs, now);
        this.mostSlotsOut = mostSlotsOut();
        this.next = gate.next();
        this.room = rules.concurrency(seats.size())
                - seats.stream().mapToInt(Seat::permitsOut).sum();
    }

    static long horizon(double lateMs, long now) {
        return now + HORIZON_MS + (long) (HOPS_TO_A_CALL * lateMs);
    }

    Gate deal() {
        if (circuit.isClosed()) {
            dealSlots();
        } else if (circuit.state() == State.OPEN && now >= Math.max(circuit.until(), pace.pausedUntil())) {
            nextInLine().ifPresent(seat -> {
                slots.get(seat).add(now);
                circuit = circuit.probing(now + rules.timeout().toMillis() + PROBE_SLACK_MS);
            });
        }
        boolean unmet = IntStream.range(0, seats.size())
                .anyMatch(seat -> seats.get(seat).unserved() > slots.get(seat).size());
        Outlook outlook = outlook();
        List<Seat> told = IntStream.range(0, seats.size())
                .mapToObj(seat -> tell(seats.get(seat), slots.get(seat), outlook, unmet))
                .toList();
        return new Gate(
                circuit, gate.pulse(), pace, gate.demand(), meter, told, next, announce(unmet), wakeAt(unmet), lateMs);
    }

    private void dealSlots() {
        while (room > 0 && nextSlot() <= horizon) {
            OptionalInt seat = nextInLine();
            if (seat.isEmpty()) {
                return;
            }
            double at = nextSlot();
            slots.get(seat.getAsInt()).add(Math.max(now, (long) at));
            meter = meter.charged(at, 1, tokensPerSlot(seats.get(seat.getAsInt())), callsPerSecond, tokensPerSecond);
            room--;
        }
    }

    /**
     * While a model ramps up and is not known to answer, few of its slots may be on their way. A pipeline that lags then
     * sends fewer calls to models that are down, and other models' work does not queue behind their failures.
     */
    private int mostSlotsOut() {
        double perSecond = gate.pulse().streak() > 0 ? Math.min(callsPerSecond, Pace.FIRST_RATE) : callsPerSecond;
        return circuit.isClosed() && !isFree() && !isLimited() && gate.pulse().isInDoubt()
                ? (int) Math.ceil(perSecond * DOUBTFUL_SECONDS / busyDesks())
                : MOST_SLOTS_OUT;
    }

    private long busyDesks() {
        return Math.max(
                1, seats.stream().filter(seat -> seat.waiting().tickets() > 0).count());
    }

    private double nextSlot() {
        return meter.nextCallAt(Math.max(earliestSlot, pace.pausedUntil()));
    }

    /** Desks take turns, those with favoured tickets first. */
    private OptionalInt nextInLine() {
        int chosen = -1;
        for (int step = 0; step < seats.size(); step++) {
            int index = (next + step) % seats.size();
            Seat seat = seats.get(index);
            int out = seat.slots() + slots.get(index).size();
            if (out < mostSlotsOut && out < seat.waiting().favoured()) {
                chosen = index;
                break;
            }
            if (chosen < 0 && out < mostSlotsOut && out < seat.waiting().tickets()) {
                chosen = index;
            }
        }
        next = chosen < 0 ? next : chosen + 1;
        return chosen < 0 ? OptionalInt.empty() : OptionalInt.of(chosen);
    }

    private Seat tell(Seat seat, List<Long> dealt, Outlook outlook, boolean unmet) {
        boolean held = !circuit.isClosed() || now < pace.pausedUntil();
        boolean changed = seat.told() != outlook.epoch() || seat.toldPause() != outlook.pausedUntil();
        // Spare permits count as running, so an idle desk must not sit on them while another waits for room.
        boolean recall = seat.spare() > 0 && !seat.recalled() && (held || changed || (unmet && room <= 0));
        boolean scarce = unmet && (!isFree() || nextSlot() > horizon);
        int spare = held || scarce || recall ? 0 : topUp(seat);
        if (dealt.isEmpty() && spare == 0 && !recall && !changed && seat.toldShare() == outlook.share()) {
            return seat;
        }
        room -= spare;
        boolean probe = !circuit.isClosed() && !dealt.isEmpty();
        var lease = new Lease(outlook, dealt, probe ? 0 : tokensPerSlot(seat), probe, spare, recall);
        turn.send(Turn.Hop.GATE, seat.partition(), turn.key(), lease);
        return seat.with(lease);
    }

    /** Spares can all be used in one instant, so near a limit they are few, and under a very low one there are none. */
    private int topUp(Seat seat) {
        double seconds = isLimited() ? 0.1 : 0.5;
        if (nextSlot() > now + LEAD_MS + seconds * 1_000) {
            return 0;
        }
        double perSecond = Math.min(callsPerSecond, tokensPerSecond / meter.tokensPerCall()) / seats.size();
        // They are also earned by use, so that a cold start is paced.
        double earned =
                Math.min(perSecond * seconds, 1 + SPARE_SECONDS * gate.demand().started() / seats.size());
        int target = (int) Math.min(
                Math.max(earned, Math.min(1, perSecond)),
                rules.concurrency(seats.size()) / (isFree() ? 2.0 : 4.0) / seats.size());
        return seat.spare() > target / 2 ? 0 : Math.max(0, Math.min(room, target - seat.spare()));
    }

    private Outlook outlook() {
        boolean longPause = pace.pausedUntil() - now > LONGEST_PAUSE_MS;
        long shutUntil =
                circuit.isClosed() ? longPause ? pace.pausedUntil() : 0 : Math.max(circuit.until(), pace.pausedUntil());
        boolean steady = pace.mode() == Pace.Mode.LIMITED
                || callsPerSecond < pace.rate()
                || Double.isFinite(meter.mostCallsPerSecond(rules.allowed()));
        return new Outlook(
                circuit.epoch(),
                shutUntil,
                circuit.isClosed() ? Outcome.RATE_LIMIT : circuit.refusal(),
                pace.pausedUntil(),
                steady && pace.mode() != Pace.Mode.RECOVERING ? busyDesks() * 1_000 / callsPerSecond : 0,
                meter.tokenLimit(rules.allowed()),
                meter.tokensPerEstimate(),
                isFree() ? LONG_GRACE_MS : GRACE_MS,
                share());
    }

    /** The trip through the gate would idle a permit for as long as a short call takes. The pace still bounds the rate. */
    private int share() {
        boolean unhindered = circuit.isClosed() && isFree() && nextSlot() <= now + AHEAD_OF_PACE_MS;
        return unhindered ? rules.concurrency(seats.size()) / Math.max(1, seats.size()) : 0;
    }

    private boolean isLimited() {
        return pace.isCautious() || meter.knowsALimit(rules.allowed());
    }

    /** Whether the model has taken so much, with no limit in sight, that a burst is no danger. */
    private boolean isFree() {
        return !isLimited() && pace.rate() >= FREE_RATE;
    }

    private long tokensPerSlot(Seat seat) {
        return Math.round(seat.tokensPerTicket() * meter.tokensPerEstimate());
    }

    private long announce(boolean unmet) {
        if (!unmet || now - gate.announcedAt() < ANNOUNCE_EVERY_MS) {
            return gate.announcedAt();
        }
        String reason = !circuit.isClosed()
                ? "open circuit (" + requireNonNull(circuit.cause()).label() + ")"
                : room <= 0
                        ? "concurrency limit"
                        : pace.mode() != Pace.Mode.RECOVERING && isLimited() ? "rate limit" : "ramp-up";
        long until = circuit.state() == State.OPEN
                ? circuit.until()
                : pace.pausedUntil() > now ? pace.pausedUntil() : Machine.NEVER;
        Events.publish(turn, turn.key(), Events.about(turn, Event.Type.WAITING, turn.key(), reason, until, null));
        return now;
    }

    private long wakeAt(boolean unmet) {
        long due = circuit.state() == State.PROBING ? circuit.until() : Machine.NEVER;
        if (unmet) {
            long ready = circuit.isClosed()
                    ? room > 0 ? (long) nextSlot() - (horizon - now) + TICK_MS : Machine.NEVER
                    : circuit.until();
            due = Math.max(now + TICK_MS, Math.min(now + IDLE_TICK_MS, ready));
        }
        // Each new time is one more timer, so one that is set and comes sooner stands.
        return gate.wakeAt() > now ? Math.min(gate.wakeAt(), due) : due;
    }
}
