package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.FailureReason;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.RunMessage;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one request stands. */
public sealed interface RunState extends Stored {
    long dueAt();

    /** What a later request with the same id is compared with, and told of. */
    Known known();

    /** {@code resultAt} is when it had the result that still stands, if it has one. */
    record Known(
            String executionId,
            String contentHash,
            @Nullable Long resultAt) {}

    /** An executor is checking its request; or it has been given back {@code misses} times, and goes out at {@code dueAt}. */
    record Unvetted(Execution execution, int misses, long dueAt) implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }
    }

    /** It is getting an answer. {@code cancel} waits here while a job is out. */
    record Working(Execution execution, History history, Answer answer, RunMessage.@Nullable Command cancel)
            implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }

        @Override
        public long dueAt() {
            return answer.call().position().dueAt();
        }
    }

    /** It waits for the cache: for a stale answer if it is {@code degrading}, else before its first call. */
    record Consulting(
            Execution execution,
            History history,
            int drafts,
            int serial,
            @Nullable FailureReason degrading,
            long dueAt) implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }
    }

    /** It waits for a person. {@code approval} waits here while its output is checked, as job {@code serial}. */
    record InReview(
            Execution execution,
            History history,
            String caseId,
            long openedAt,
            int drafts,
            List<String> flags,
            int serial,
            RunMessage.@Nullable Command approval)
            implements RunState {
        @Override
        public Known known() {
            return execution.known(openedAt);
        }

        @Override
        public long dueAt() {
            return Machine.NEVER;
        }

        InReview checking(RunMessage.@Nullable Command command) {
            return new InReview(execution, history, caseId, openedAt, drafts, flags, serial + 1, command);
        }
    }

    /** It has its final result, and only enough is kept to know a repeat. */
    record Finished(Known known, boolean failed) implements RunState {
        private static final long REMEMBER_MS = Duration.ofDays(7).toMillis();

        @Override
        public long dueAt() {
            return requireNonNull(known.resultAt()) + REMEMBER_MS;
        }

        /** A replay starts afresh where the last execution failed, be it the one replayed or a later one of the same request. */
        boolean givesWayTo(RunMessage.Submit submit) {
            return failed
                    && submit.replayOf() != null
                    && (known.executionId().equals(submit.replayOf())
                            || known.contentHash().equals(submit.terms().contentHash()));
        }
    }
}
