package dev.weir.policy.agent;

import dev.weir.model.JsonText;
import dev.weir.policy.conversation.Part;
import org.jspecify.annotations.Nullable;

/**
 * One call that a planner asked for, and what has come of it.
 *
 * @param call with the arguments that run, if a person or a retry has changed them
 * @param ran set once a tool may have got it
 * @param envelope the latest result
 */
public record Use(
        Part.ToolCall call,
        State state,
        @Nullable String approvedBy,
        @Nullable Ran ran,
        @Nullable JsonText envelope) {
    public enum State {
        PENDING,
        /** It may have had its effect. */
        UNKNOWN,
        OK,
        FAILED,
        /** It may have had its effect, and a person chose to go on without it. */
        ABANDONED
    }

    /** {@code doubted} stays set once a try may have acted, also through a person's retry. */
    public record Ran(String tool, boolean sideEffects, boolean doubted) {}

    public static Use of(Part.ToolCall call) {
        return new Use(call, State.PENDING, null, null, null);
    }

    public boolean awaitsResult() {
        return state == State.PENDING || state == State.UNKNOWN;
    }

    public boolean isDoubted() {
        return ran != null && ran.doubted();
    }

    boolean hadEffect() {
        return state == State.OK && ran != null && ran.sideEffects();
    }

    public JsonText arguments() {
        return new JsonText(call.arguments());
    }

    public boolean repeats(Use other) {
        return call.name().equals(other.call.name())
                && arguments().tree().equals(other.arguments().tree());
    }

    public Use in(State next, @Nullable JsonText result) {
        return new Use(call, next, approvedBy, ran, result);
    }

    /** Ends it with Weir's own words. */
    public Use failed(String code, String message) {
        return in(
                state == State.UNKNOWN ? State.ABANDONED : State.FAILED,
                Envelope.failed(call.name(), code, message).json());
    }

    public Use ranAs(Ran tool) {
        return new Use(call, state, approvedBy, tool, envelope);
    }

    public Use approved(String by) {
        return new Use(call, state, by, ran, envelope);
    }

    public Use with(JsonText arguments) {
        return new Use(call.with(arguments.text()), state, approvedBy, ran, envelope);
    }

    public int bytes() {
        return Step.bytes(call.id(), call.name(), call.arguments(), call.signature(), approvedBy, envelope);
    }
}
