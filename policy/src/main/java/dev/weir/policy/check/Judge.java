package dev.weir.policy.check;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.OpenAiForm;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a reply to everything that its task and its request ask of it. */
public final class Judge {
    private final Task task;
    private final Content content;
    private final int maxDepth;

    public Judge(Task task, Content content, int maxDepth) {
        this.task = task;
        this.content = content;
        this.maxDepth = maxDepth;
    }

    /** The outcome of an attempt, with the answer if the reply holds one that a model or a person could mend. */
    public record Finding(
            Outcome outcome, List<String> errors, @Nullable Draft draft) {
        static Finding of(Draft draft) {
            return new Finding(draft.outcome(), draft.errors(), draft);
        }
    }

    public Finding judge(Job.ModelCall call, Reply reply) throws InvalidRequest {
        if (reply.outcome() != Outcome.SUCCESS) {
            return failure(call, reply);
        }
        return switch (call.purpose()) {
            case DRAFT, CORRECT, REWRITE ->
                Finding.of(
                        reply.toolCalls().isEmpty()
                                ? words(call.stage(), call.model(), reply.text())
                                : toolCalls(call, reply));
            case REPAIR -> Finding.of(repaired(requireNonNull(call.basis()), reply.text()));
            case CRITIQUE -> verdict(reply.text());
        };
    }

    /** The checks on an answer that a person stands behind, and that needs no confidence or further review. */
    public Draft approved(Draft draft) {
        if (draft.toolCalls() != null) {
            return draft;
        }
        Draft checked = words(draft.stage(), draft.model(), draft.text());
        return checked.outcome() == Outcome.LOW_CONFIDENCE
                ? new Draft(
                        draft.stage(),
                        draft.model(),
                        draft.text(),
                        checked.parsed(),
                        null,
                        Outcome.SUCCESS,
                        List.of(),
                        false,
                        false)
                : checked;
    }

    private static Finding failure(Job.ModelCall call, Reply reply) {
        List<String> errors = reply.error() == null ? List.of() : List.of(reply.error());
        boolean answered = switch (reply.outcome()) {
            case TRUNCATED, INVALID_OUTPUT, INVALID_JSON, INVALID_TOOL_CALL ->
                call.purpose().byAuthor();
            default -> false;
        };
        return new Finding(
                reply.outcome(),
                errors,
                answered
                        ? new Draft(
                                call.stage(),
                                call.model(),
                                reply.text(),
                                null,
                                null,
                                reply.outcome(),
                                errors,
                                false,
                                false)
                        : null);
    }

    private Draft words(String stage, String model, String text) {
        Draft draft = text(stage, model, text);
        return content.needsToolCall()
                ? draft.rejected(Outcome.INVALID_TOOL_CALL, List.of(Content.CALL_A_TOOL))
                : draft;
    }

    private Draft text(String stage, String model, String text) {
        Verdict verdict =
                task.checks().judge(text, content.input(), content.outputSchema(), content.requiresJson(), maxDepth);
        return new Draft(
                stage,
                model,
                text,
                verdict.parsed(),
                null,
                verdict.outcome(),
                verdict.errors(),
                verdict.needsReview(),
                verdict.repairable());
    }

    private Draft toolCalls(Job.ModelCall call, Reply reply) throws InvalidRequest {
        ToolCallCheck.Judged judged = ToolCallCheck.judge(reply.toolCalls(), content.toolSpecs(), maxDepth);
        boolean valid = judged.errors().isEmpty();
        return new Draft(
                call.stage(),
                call.model(),
                // Words beside the calls have passed none of the task's checks, so they go on only if there are none.
                isChecked() ? "" : reply.text(),
                null,
                OpenAiForm.toolCalls(valid ? judged.calls() : reply.toolCalls()),
                valid ? Outcome.SUCCESS : Outcome.INVALID_TOOL_CALL,
                judged.errors(),
                valid && task.checks().needsReviewWhateverTheOutput(content.input()),
                false);
    }

    private boolean isChecked() {
        Checks checks = task.checks();
        return checks.wantsJson()
                || !checks.rules().isEmpty()
                || checks.reviewWhen() != null
                || task.critic() != null
                || content.requiresJson()
                || content.schema() != null;
    }

    private Draft repaired(Draft broken, String text) {
        Draft draft = text(broken.stage(), broken.model(), text);
        List<String> added = draft.parsed() == null ? List.of() : Grounding.addedFacts(draft.parsed(), broken.text());
        return added.isEmpty() ? draft : draft.rejected(Outcome.INVALID_OUTPUT, added);
    }

    private static Finding verdict(String text) {
        return CriticVerdict.read(text)
                .map(verdict -> {
                    List<String> issues = verdict.issues().isEmpty() && (verdict.rejects() || verdict.minor())
                            ? List.of("The critic found a fault and did not name it.")
                            : verdict.issues();
                    return new Finding(verdict.rejects() ? Outcome.CRITIC_REJECTED : Outcome.SUCCESS, issues, null);
                })
                .orElseGet(() -> new Finding(Outcome.INVALID_OUTPUT, List.of("The critic gave no verdict."), null));
    }
}
