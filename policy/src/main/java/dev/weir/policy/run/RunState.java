package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.FailureReason;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Command;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one request stands. */
public sealed interface RunState extends Stored {
    long dueAt();

    /** What a later request with the same id is compared with, and told of. */
    Known known();

    @Nullable
    RunState woken(Config config, Turn turn);

    RunState commanded(Config config, Turn turn, Command command);

    /** {@code resultAt} is when it had the result that still stands, if it has one. */
    record Known(
            String executionId,
            String contentHash,
            @Nullable Long resultAt) {}

    /** It waits for the requests before it in its session. */
    record InSession(Execution execution, boolean unvetted, long dueAt) implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }

        @Override
        public RunState woken(Config config, Turn turn) {
            return new Opening(config, turn, execution).expired();
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Opening(config, turn, execution).commanded(this, command);
        }
    }

    /** An executor is checking its request; or it has been given back {@code misses} times, and goes out at {@code dueAt}. */
    record Unvetted(Execution execution, int misses, long dueAt) implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }

        @Override
        public RunState woken(Config config, Turn turn) {
            return new Opening(config, turn, execution).vet(misses);
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Opening(config, turn, execution).commanded(this, command);
        }
    }

    /** It is getting an answer. {@code cancel} waits here while a job is out. */
    record Working(
            Execution execution,
            History history,
            Answer answer,
            @Nullable Command cancel) implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }

        @Override
        public long dueAt() {
            return answer.call().position().dueAt();
        }

        @Override
        public RunState woken(Config config, Turn turn) {
            return new Work(config, turn, this).woken();
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Work(config, turn, this).commanded(command);
        }
    }

    /** It is calling tools. {@code cancel} and {@code stop} wait here while jobs are out. */
    record Acting(
            Execution execution,
            History history,
            int serial,
            List<Call> calls,
            @Nullable Command cancel,
            @Nullable FailureReason stop)
            implements RunState {
        @Override
        public Known known() {
            return execution.known(null);
        }

        @Override
        public long dueAt() {
            return firstDue().position().dueAt();
        }

        @Override
        public RunState woken(Config config, Turn turn) {
            return new ToolWork(config, turn, this, firstDue()).woken();
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Router(config, turn, this).commanded(command);
        }

        private Call firstDue() {
            return Collections.min(
                    calls, Comparator.comparingLong(call -> call.position().dueAt()));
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

        @Override
        public RunState woken(Config config, Turn turn) {
            return new Consultation(config, turn, this).woken();
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Consultation(config, turn, this).commanded(command);
        }
    }

    /** It waits for a person's word on an answer. {@code approval} waits here while its output is checked, as job {@code serial}. */
    record InReview(
            Execution execution,
            History history,
            String caseId,
            long openedAt,
            int drafts,
            List<String> flags,
            int serial,
            @Nullable Command approval)
            implements RunState {
        @Override
        public Known known() {
            return execution.known(openedAt);
        }

        @Override
        public long dueAt() {
            return Machine.NEVER;
        }

        @Override
        public RunState woken(Config config, Turn turn) {
            return this;
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Review(config, turn, this).commanded(command);
        }

        InReview checking(@Nullable Command command) {
            return new InReview(execution, history, caseId, openedAt, drafts, flags, serial + 1, command);
        }
    }

    /** It waits for a person's word on call {@code index} of its last step. {@code approval} waits here while its arguments are checked. */
    record Paused(
            Execution execution,
            History history,
            String caseId,
            long openedAt,
            int serial,
            int index,
            long expiresAt,
            @Nullable Command approval)
            implements RunState {
        @Override
        public Known known() {
            return execution.known(openedAt);
        }

        @Override
        public long dueAt() {
            return approval == null ? expiresAt : Machine.NEVER;
        }

        @Override
        public RunState woken(Config config, Turn turn) {
            return new Approval(config, turn, this).expired();
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            return new Approval(config, turn, this).commanded(command);
        }

        Paused checking(@Nullable Command command) {
            return new Paused(execution, history, caseId, openedAt, serial + 1, index, expiresAt, command);
        }
    }

    /** It has its final result, and only enough is kept to know a repeat. */
    record Finished(Known known, boolean failed) implements RunState {
        private static final long REMEMBER_MS = Duration.ofDays(7).toMillis();

        @Override
        public long dueAt() {
            return requireNonNull(known.resultAt()) + REMEMBER_MS;
        }

        @Override
        public @Nullable RunState woken(Config config, Turn turn) {
            return null;
        }

        @Override
        public RunState commanded(Config config, Turn turn, Command command) {
            Diary.refused(turn, command, "It already has its final result.");
            return this;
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
