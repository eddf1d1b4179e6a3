package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.weir.model.FailureReason;
import dev.weir.model.RequestKey;
import dev.weir.policy.agent.Step;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.Terms;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a request through the pipeline.
 *
 * @param cacheKey null unless it uses the cache
 * @param place set while it waits for its session, or holds it
 * @param retrial set once a reviewer has sent it back to its model
 * @param pause set once it has gone on after a case
 * @param reviewed whether it has had a case that was more than an approval
 */
public record Execution(
        String id,
        Terms terms,
        Origin origin,
        long acceptedAt,
        Nature nature,
        @Nullable String cacheKey,
        SessionMessage.@Nullable Place place,
        @Nullable Retrial retrial,
        @Nullable Pause pause,
        boolean reviewed) {
    /**
     * What is settled when it begins.
     *
     * @param firstId the execution that its inherited steps began in
     * @param remembers whether its dossier may hold a recollection
     */
    public record Nature(
            @Nullable String replayOf,
            @Nullable String firstId,
            int inheritedSteps,
            int inheritedBytes,
            boolean remembers,
            @Nullable Chore chore) {}

    public record Retrial(@Nullable String note) {}

    /** The time that it has spent in cases, and the last decision. */
    public record Pause(long totalMs, String by, String caseId) {}

    public static Execution of(String id, RunMessage.Submit submit) {
        return of(id, submit, false);
    }

    /** The id is a UUID of version 7. These sort by time, so a database appends them. */
    static Execution begin(RunMessage.Submit submit, Config config, Turn turn) {
        long high = turn.now() << 16 | 0x7000 | turn.random().nextInt(1 << 12);
        long low = turn.random().nextLong() >>> 2 | Long.MIN_VALUE;
        Task task = config.taskOf(submit.terms().taskType());
        return of(
                        new UUID(high, low).toString(),
                        submit,
                        submit.place() != null || (task != null && task.memory() != null))
                .under(submit.terms(), config);
    }

    private static Execution of(String id, RunMessage.Submit submit, boolean remembers) {
        List<Step> steps = submit.inheritedSteps();
        String firstId = steps.isEmpty()
                ? null
                : requireNonNull(requireNonNull(submit.lineage()).transcript()).firstExecutionId();
        var nature = new Nature(
                submit.replayOf(),
                firstId,
                steps.size(),
                steps.stream().mapToInt(Step::bytes).sum(),
                remembers,
                submit.chore());
        return new Execution(
                id,
                submit.terms(),
                submit.origin(),
                submit.acceptedAt(),
                nature,
                null,
                submit.place(),
                null,
                null,
                false);
    }

    Execution under(Terms settled, Config config) {
        String key = nature.inheritedSteps() > 0 ? null : cacheKey(config.task(settled.taskType()), settled);
        return new Execution(id, settled, origin, acceptedAt, nature, key, place, retrial, pause, reviewed);
    }

    Execution inCase(FailureReason reason) {
        return new Execution(
                id,
                terms,
                origin,
                acceptedAt,
                nature,
                cacheKey,
                null,
                retrial,
                pause,
                reviewed || reason != FailureReason.APPROVAL_REQUIRED);
    }

    /** An answer that a person had a hand in is not the answer to keep for the question. */
    Execution resumed(long pausedMs, String by, String caseId) {
        return new Execution(
                id,
                terms,
                origin,
                acceptedAt,
                nature,
                null,
                place,
                retrial,
                new Pause(pausedMs() + pausedMs, by, caseId),
                reviewed);
    }

    Execution retried(Retrial again) {
        return new Execution(id, terms, origin, acceptedAt, nature, cacheKey, place, again, pause, reviewed);
    }

    RunState.Known known(@Nullable Long resultAt) {
        return new RunState.Known(id, terms.contentHash(), resultAt);
    }

    @Nullable
    String replayOf() {
        return nature.replayOf();
    }

    String firstId() {
        return requireNonNullElse(nature.firstId(), id);
    }

    long pausedMs() {
        return pause == null ? 0 : pause.totalMs();
    }

    @Nullable
    String note() {
        return retrial == null ? null : retrial.note();
    }

    AttemptId idOf(Call call) {
        return call.aim().purpose() == Purpose.TOOL
                ? AttemptId.ofToolCall(id, requireNonNull(call.aim().basis()), call.serial())
                : new AttemptId(id, call.serial());
    }

    Chores.Cause cause() {
        return new Chores.Cause(
                id,
                requireNonNull(terms.taskType()),
                terms.tenantId(),
                terms.userId(),
                terms.sessionId(),
                nature.chore() == null ? acceptedAt : origin.timestamp());
    }

    static @Nullable String cacheKey(@Nullable Task task, Terms terms) {
        if (task == null || !task.usesCache() || terms.questionHash() == null) {
            return null;
        }
        String question =
                RequestKey.of(terms.tenantId(), task.definition() + terms.questionHash() + terms.route() + task.name());
        return Hashing.sha256().hashString(question, UTF_8).toString();
    }
}
