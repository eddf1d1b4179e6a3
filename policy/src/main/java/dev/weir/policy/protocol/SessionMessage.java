package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.memory.PastTurn;
import org.jspecify.annotations.Nullable;

/** What the machine of one session takes. Its key is the tenant and the session's id. */
public sealed interface SessionMessage extends Message {
    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T join(Join join);

        T leave(Depart departure);

        T answered(Answered answered);

        T summarised(Summarised summary);

        T forget(Forget forget);
    }

    /** A request's number in the line of a session. */
    record Place(String session, long number) {}

    /** A request on its way to its own machine, which gets its place in the line here. */
    record Join(String run, String task, RunMessage.Submit submit) implements SessionMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.join(this);
        }
    }

    record Depart(long number) implements SessionMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.leave(this);
        }
    }

    record Answered(Chores.Cause cause, PastTurn turn) implements SessionMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.answered(this);
        }
    }

    /** {@code text} is null if the chore failed. */
    record Summarised(String chore, @Nullable String text) implements SessionMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.summarised(this);
        }
    }

    /** It is answered on {@code events} if it has an id. */
    record Forget(@Nullable String commandId) implements SessionMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.forget(this);
        }
    }
}
