package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.memory.PastTurn;
import org.jspecify.annotations.Nullable;

/** What the machine of one session takes. Its key is the tenant and the session's id. */
public sealed interface SessionMessage extends Message {

    /** A request's number in the line of a session. */
    record Place(String session, long number) {}

    /** A request on its way to its own machine, which gets its place in the line here. */
    record Join(String run, String task, RunMessage.Submit submit) implements SessionMessage {}

    record Depart(long number) implements SessionMessage {}

    record Answered(Chores.Cause cause, PastTurn turn) implements SessionMessage {}

    /** {@code text} is null if the chore failed. */
    record Summarised(String chore, @Nullable String text) implements SessionMessage {}

    /** It is answered on {@code events} if it has an id. */
    record Forget(@Nullable String commandId) implements SessionMessage {}
}
