package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.model.Result.Validation;
import dev.weir.model.ToolAction;
import dev.weir.policy.config.Task;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Terms;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an execution ends or pauses: the part of a result that its terms and history do not give.
 *
 * @param output set only for what may go downstream
 */
public record Ending(
        Status status,
        @Nullable FailureReason reason,
        @Nullable String message,
        @Nullable Output output,
        Validation validation,
        List<String> flags,
        @Nullable String caseId,
        @Nullable String decidedBy) {

    /** An answer. {@code model} is null if none wrote it. */
    public record Output(
            @Nullable String stage,
            @Nullable String model,
            boolean cached,
            @Nullable JsonText parsed,
            @Nullable String raw,
            @Nullable JsonText toolCalls) {
        static Output of(Draft draft) {
            return new Output(
                    draft.stage(),
                    Strings.emptyToNull(draft.model()),
                    false,
                    draft.parsed(),
                    Strings.emptyToNull(draft.text()),
                    draft.toolCalls());
        }
    }

    static Ending success(Draft draft, List<String> flags) {
        return new Ending(Status.SUCCESS, null, null, Output.of(draft), Validation.PASSED, flags, null, null);
    }

    /** A failure that no attempt led to, or that has nothing to say of an answer. */
    public static Ending failure(FailureReason reason, String message) {
        return new Ending(Status.FAILED, reason, message, null, Validation.SKIPPED, List.of(), null, null);
    }

    Ending flagged(String flag) {
        List<String> more = Stream.concat(flags.stream(), Stream.of(flag)).toList();
        return new Ending(status, reason, message, output, validation, more, caseId, decidedBy);
    }

    Ending degraded(@Nullable FailureReason why, @Nullable String words) {
        return new Ending(Status.DEGRADED, why, words, output, validation, flags, caseId, decidedBy);
    }

    Ending fromCache() {
        Output fresh = requireNonNull(output);
        var cached = new Output(fresh.stage(), fresh.model(), true, fresh.parsed(), fresh.raw(), fresh.toolCalls());
        return new Ending(status, reason, message, cached, validation, flags, caseId, decidedBy);
    }

    Ending withoutOutput() {
        return new Ending(status, reason, message, null, validation, flags, caseId, decidedBy);
    }

    Ending after(Validation checks) {
        return new Ending(status, reason, message, output, checks, flags, caseId, decidedBy);
    }

    Ending decided(String person, @Nullable String inCase) {
        return new Ending(status, reason, message, output, validation, flags, inCase, person);
    }

    /** The result of a request for which nothing was called. */
    public Result untried(Execution execution, @Nullable JsonText metadata) {
        return result(null, execution, History.atStartOf(execution), metadata, List.of(), execution.acceptedAt());
    }

    Result result(
            @Nullable Task task,
            Execution execution,
            History history,
            @Nullable JsonText metadata,
            List<ToolAction> actions,
            long now) {
        Terms terms = execution.terms();
        String model = output != null ? output.model() : lastAuthor(history);
        Standing standing =
                Standing.of(task, terms, output != null ? history.trail().inChain(output.stage()) : model);
        Execution.Pause pause = execution.pause();
        Ending decided = pause == null || caseId != null
                ? this
                : decided(requireNonNullElse(decidedBy, pause.by()), pause.caseId());

        return new Result(
                terms.requestId(),
                execution.id(),
                execution.replayOf(),
                terms.taskType(),
                terms.tenantId(),
                terms.userId(),
                terms.sessionId(),
                metadata,
                status,
                status != Status.TRIAGE,
                reason,
                message,
                output == null ? null : output.parsed(),
                output == null ? null : output.raw(),
                output == null ? null : output.toolCalls(),
                validation,
                flags,
                model,
                standing.primary(),
                standing.depth() > 0,
                standing.depth(),
                output != null && output.cached(),
                decided.caseId != null,
                decided.caseId,
                decided.decidedBy,
                terms.promptVersion(),
                history.tokensIn(),
                history.tokensOut(),
                history.costUsd(),
                Math.max(0, now - execution.acceptedAt()),
                history.attempts(),
                actions);
    }

    private static @Nullable String lastAuthor(History history) {
        return history.attempts().stream()
                .filter(attempt -> !Set.of(Attempt.Kind.CRITIC, Attempt.Kind.REPAIR, Attempt.Kind.TOOL)
                        .contains(attempt.kind()))
                .map(Attempt::model)
                .reduce((earlier, later) -> later)
                .orElse(null);
    }
}
