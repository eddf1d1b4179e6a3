package dev.weir.policy.run;

import dev.weir.model.FailureReason;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.RunMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one request stands. */
public sealed interface RunState extends Stored {
    String contentHash();

    long dueAt();

    /** An executor is checking its request; or it has been given back {@code misses} times, and goes out at {@code dueAt}. */
    record Unvetted(Execution execution, int misses, long dueAt) implements RunState {
        @Override
        public String contentHash() {
            return execution.terms().contentHash();
        }
    }

    /** It is getting an answer. {@code cancel} waits here while a job is out. */
    record Working(Execution execution, History history, Answer answer, RunMessage.@Nullable Command cancel)
            implements RunState {
        @Override
        public String contentHash() {
            return execution.terms().contentHash();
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
        public String contentHash() {
            return execution.terms().contentHash();
        }
    }

    /** It waits for a person. {@code approval} waits here while its output is checked, as job {@code serial}. */
    record InReview(
            Execution execution,
            History history,
            String caseId,
            int drafts,
            List<String> flags,
            int serial,
            RunMessage.@Nullable Command approval)
            implements RunState {
        @Override
        public String contentHash() {
            return execution.terms().contentHash();
        }

        @Override
        public long dueAt() {
            return Machine.NEVER;
        }

        InReview checking(RunMessage.@Nullable Command command) {
            return new InReview(execution, history, caseId, drafts, flags, serial + 1, command);
        }
    }

    /** It has its final result, and only enough is kept to know a repeat. */
    record Finished(String contentHash, long dueAt) implements RunState {}
}
