package dev.weir.policy.protocol;

import dev.weir.model.Outcome;
import dev.weir.policy.machine.Message;
import org.jspecify.annotations.Nullable;

/** What a model's admission desk on one partition takes. Its key is the model's name. */
public sealed interface DeskMessage extends Message {
    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T acquire(Ticket ticket);

        T withdraw(Withdraw withdraw);

        T release(Release release);
    }

    /**
     * A request's wish for a permit. It is granted, refused or withdrawn.
     *
     * @param patient whether it waits, and is not refused, while the model takes no calls
     */
    record Ticket(String run, AttemptId id, boolean patient) implements DeskMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.acquire(this);
        }
    }

    record Withdraw(String run) implements DeskMessage {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.withdraw(this);
        }
    }

    /** Gives a permit back. {@code outcome} is null if no call was made. */
    record Release(Permit permit, @Nullable Outcome outcome, long waitMs) implements DeskMessage {
        public static Release unused(Permit permit) {
            return new Release(permit, null, 0);
        }

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.release(this);
        }
    }
}
