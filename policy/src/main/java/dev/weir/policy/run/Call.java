package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
     * @param basis the number of the draft that it works on
     * @param startAt the first stage that it may use
     */
    public record Aim(
            Purpose purpose,
            @Nullable Integer basis,
            @Nullable String startAt) {}

    /** A reason, and the stage of the last call that was really made. */
    public record Setback(FailureReason reason, @Nullable String calledStage) {}

    public enum Phase {
        /** It holds a ticket at one model. */
        ASKING,
        /** Every stage is shut, and it holds a ticket at each. */
        PARKED,
        /** A job is out. */
        CALLING,
        /** Its message is on {@code retry} or {@code fallback}. */
        HOPPING,
        BACKING_OFF
    }

    /**
     * Where the Call stands.
     *
     * @param tickets the models at which it waits
     * @param shut the stages that have refused it since its last attempt
     */
    public record Position(
            Phase phase,
            long dueAt,
            List<String> tickets,
            List<String> shut,
            @Nullable Flight flight) {
        static Position of(Phase phase, long dueAt, List<String> shut) {
            return new Position(phase, dueAt, List.of(), shut, null);
        }
    }

    /** The call that is out. */
    public record Flight(Attempt.Kind kind, Permit permit, Quote quote, long sentAt) {}

    static Call first(@Nullable String startAt) {
        return new Call(new Aim(Purpose.DRAFT, null, startAt), 0, null, Map.of(), idle(), null, null);
    }

    /** The Call that follows this one in the same execution. */
    Call then(Aim next) {
        Map<String, Tries> lessons = new TreeMap<>(tries);
        lessons.replaceAll((name, used) -> used.lessons());
        return new Call(next, serial, null, lessons, idle(), null, waitingSince);
    }

    Phase phase() {
        return position.phase();
    }

    Flight flight() {
        return requireNonNull(position.flight());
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

    /** After a call that failed. It holds nothing now. */
    Call failed(Outcome outcome) {
        return new Call(aim, serial, stage, tries, idle(), new Setback(FailureReason.of(outcome), stage), waitingSince);
    }

    /** After its stage turned it away without a call. */
    Call turnedAway(FailureReason reason) {
        List<String> shut = new ArrayList<>(position.shut());
        shut.add(requireNonNull(stage));
        var why = new Setback(reason, setback == null ? null : setback.calledStage());
        return new Call(aim, serial, stage, tries, Position.of(Phase.HOPPING, Machine.NEVER, shut), why, waitingSince);
    }

    static Position idle() {
        return Position.of(Phase.HOPPING, Machine.NEVER, List.of());
    }
}
