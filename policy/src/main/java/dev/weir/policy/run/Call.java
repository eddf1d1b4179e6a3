package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.protocol.BudgetMessage.Hold;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search for one reply from a chain of stages. It knows stages by name, so it outlives a change of configuration.
 *
 * @param serial numbers the execution's tickets; messages about an earlier one are stale
 * @param stage the stage that it is at; null before it has chosen one
 * @param setback why the last attempt or ticket came to nothing
 * @param waitingSince when it first found every stage shut
 */
public record Call(
        Aim aim,
        int serial,
        @Nullable String stage,
        Map<String, Tries> tries,
        Position position,
        @Nullable Setback setback,
        @Nullable Long waitingSince) {

    /**
     * What the Call is for.
     *
     * @param basis the number of the draft that it works on, or of the tool call in its step
     * @param startAt the first stage that it may use
     */
    public record Aim(
            Purpose purpose,
            @Nullable Integer basis,
            @Nullable String startAt) {}

    /** A reason, and the last call that was really made. */
    public record Setback(FailureReason reason, @Nullable Made last) {}

    public record Made(String stage, String model, boolean probe) {}

    public enum Phase {
        /** It holds a ticket at one model. */
        ASKING,
        /** Every stage is shut, and it holds a ticket at each. */
        PARKED,
        /** It holds a permit, and has asked a budget for money. */
        FUNDING,
        /** It has no permit, and a budget will tell it when there may be money. */
        SHORT,
        /** A job is out. */
        CALLING,
        /** Its message is on {@code retry} or {@code fallback}. */
        HOPPING,
        BACKING_OFF,
        /** It has asked the cache for a tool's result. */
        CONSULTING
    }

    /**
     * Where the Call stands, and all that it holds.
     *
     * @param tickets where it waits: at models, or at an account if it is short of money
     * @param shut the models that have refused it since its last attempt
     */
    public record Position(
            Phase phase,
            long dueAt,
            List<Spot> tickets,
            List<String> shut,
            @Nullable Flight flight) {
        static final Position IDLE = of(Phase.HOPPING, Machine.NEVER, List.of());

        static Position of(Phase phase, long dueAt, List<String> shut) {
            return new Position(phase, dueAt, List.of(), shut, null);
        }

        /** No timer runs: a budget always answers, the executor keeps the deadline, and the watchdog sees it die. */
        static Position of(Phase phase, Flight flight) {
            return new Position(phase, Machine.NEVER, List.of(), List.of(), flight);
        }
    }

    /** A place in the queue of a model's desk or of an account. */
    public record Spot(String keeper, String place) {}

    /** A permit, and the money that is held for its call. */
    public record Flight(Permit permit, List<Hold> holds, Quote quote, Attempt.Kind kind) {}

    static Call first(Aim aim, int serial) {
        return new Call(aim, serial, null, Map.of(), Position.IDLE, null, null);
    }

    /** The Call that follows this one in the same execution. */
    Call then(Aim next) {
        Map<String, Tries> lessons = new TreeMap<>(tries);
        lessons.replaceAll((name, used) -> used.afresh());
        return new Call(next, serial, null, lessons, Position.IDLE, null, waitingSince);
    }

    Phase phase() {
        return position.phase();
    }

    Flight flight() {
        return requireNonNull(position.flight());
    }

    @Nullable
    Made last() {
        return setback == null ? null : setback.last();
    }

    Tries triesAt(String name) {
        return tries.getOrDefault(name, Tries.NONE);
    }

    Tries triesHere() {
        return triesAt(requireNonNull(stage));
    }

    Call with(Tries here) {
        Map<String, Tries> changed = new TreeMap<>(tries);
        changed.put(requireNonNull(stage), here);
        return new Call(aim, serial, stage, changed, position, setback, waitingSince);
    }

    /** Done with one model of its stage, which cannot take this request. The rest of the pool may. */
    Call without(String model) {
        Map<String, Tries> changed = new TreeMap<>(tries);
        changed.put(member(requireNonNull(stage), model), Tries.NONE.asSpent());
        return new Call(aim, serial, stage, changed, position, setback, waitingSince);
    }

    /** Done with all of those stages but one. */
    Call keptTo(String only, List<String> stages) {
        Map<String, Tries> changed = new TreeMap<>(tries);
        stages.stream().filter(name -> !name.equals(only)).forEach(name -> changed.put(name, Tries.NONE.asSpent()));
        return new Call(aim, serial, stage, changed, position, setback, waitingSince);
    }

    boolean isDoneWith(String stageName, String model) {
        return triesAt(stageName).spent() || triesAt(member(stageName, model)).spent();
    }

    private static String member(String stageName, String model) {
        return stageName + '\0' + model;
    }

    Call at(Position next) {
        return new Call(aim, serial, stage, tries, next, setback, waitingSince);
    }

    Call atStage(String name) {
        return new Call(aim, serial, name, tries, position, setback, waitingSince);
    }

    Call withNextSerial() {
        return new Call(aim, serial + 1, stage, tries, position, setback, waitingSince);
    }

    Call waiting(long now) {
        return new Call(aim, serial, stage, tries, position, setback, requireNonNullElse(waitingSince, now));
    }

    Call inLine(Spot spot) {
        List<Spot> spots =
                Stream.concat(position.tickets().stream(), Stream.of(spot)).toList();
        return at(new Position(position.phase(), position.dueAt(), spots, position.shut(), null));
    }

    /** With a permit in place of its ticket at that model. */
    Call granted(Permit permit) {
        List<Spot> others = position.tickets().stream()
                .filter(spot -> !spot.keeper().equals(permit.model()))
                .toList();
        var flight = new Flight(permit, List.of(), new Quote(null, 0, 0), Attempt.Kind.CALL);
        return at(new Position(Phase.FUNDING, Machine.NEVER, others, List.of(), flight));
    }

    Call funded(Hold hold) {
        Flight flight = flight();
        List<Hold> holds =
                Stream.concat(flight.holds().stream(), Stream.of(hold)).toList();
        return at(Position.of(Phase.FUNDING, new Flight(flight.permit(), holds, flight.quote(), flight.kind())));
    }

    /** With a place in a budget's queue, beside the permit that it is about to give back. */
    Call queuedAt(Spot account) {
        return at(new Position(Phase.SHORT, Machine.NEVER, List.of(account), List.of(), flight()));
    }

    /** After a call that failed. It holds nothing now. */
    Call failed(Outcome outcome) {
        Permit permit = flight().permit();
        var made = new Made(requireNonNull(stage), permit.model(), permit.probe());
        return new Call(
                aim, serial, stage, tries, Position.IDLE, new Setback(FailureReason.of(outcome), made), waitingSince);
    }

    /** After a model, or the money for it, was refused with no call. It holds nothing now. */
    Call turnedAway(String model, FailureReason reason) {
        List<String> shut =
                Stream.concat(position.shut().stream(), Stream.of(model)).toList();
        return new Call(
                aim,
                serial,
                stage,
                tries,
                Position.of(Phase.HOPPING, Machine.NEVER, shut),
                new Setback(reason, last()),
                waitingSince);
    }
}
