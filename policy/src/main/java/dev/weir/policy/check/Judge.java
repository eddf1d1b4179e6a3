package dev.weir.policy.check;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Outcome;
import dev.weir.policy.agent.JsonPlan;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.Briefing;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds a reply to everything that its task and its request ask of it. */
public final class Judge {
    private final Config config;
    private final Task task;
    private final Content content;
    private final int maxDepth;

    public Judge(Config config, Task task, Content content) {
        this.config = config;
        this.task = task;
        this.content = content;
        this.maxDepth = config.limits().maxDepth();
    }

    /** The outcome of an attempt, with the answer if the reply holds one that a model or a person could mend. */
    public record Finding(
            Outcome outcome, List<String> errors, @Nullable Draft draft) {
        static Finding of(Draft draft) {
            return new Finding(draft.outcome(), draft.errors(), draft);
        }
    }

    public Finding judge(Job.ModelCall call, Reply given) throws InvalidRequest {
        List<Tool> offered = call.briefing().offered(config, task);
        Reply reply = Prompts.plansInJson(config, call.callee(), offered) ? JsonPlan.read(given, maxDepth) : given;
        if (reply.outcome() != Outcome.SUCCESS) {
            return failure(call, reply);
        }
        if (call.purpose() == Purpose.CRITIQUE) {
            return verdict(reply.text());
        }
        if (call.purpose() == Purpose.REPAIR) {
            return Finding.of(repaired(requireNonNull(call.briefing().basis()), reply.text()));
        }
        if (!reply.toolCalls().isEmpty()) {
            return Finding.of(
                    task.agent() == null
                            ? forTheCaller(call, reply)
                            : proposal(
                                    Draft.of(call.stage(), call.callee(), reply.text())
                                            .as(Draft.Kind.PROPOSAL, reply.reasoning()),
                                    reply.toolCalls(),
                                    offered));
        }
        // The planner's own words are dropped here, so that they cannot go on unchecked.
        return call.briefing().handsOver(task)
                ? new Finding(Outcome.SUCCESS, List.of(), null)
                : Finding.of(words(call.stage(), call.callee(), reply.text()));
    }

    /** The checks on an answer that a person stands behind, and that needs no confidence or further review. */
    public Draft approved(Draft draft) {
        if (draft.kind() == Draft.Kind.PROPOSAL) {
            return proposal(
                    draft, draft.calls(), Briefing.of(Purpose.DRAFT, null).offered(config, task));
        }
        if (draft.toolCalls() != null) {
            return draft;
        }
        Draft checked = words(draft.stage(), draft.model(), draft.text());
        return checked.outcome() == Outcome.LOW_CONFIDENCE
                ? Draft.of(draft.stage(), draft.model(), draft.text(), Verdict.passed(checked.parsed(), false))
                : checked;
    }

    /** The answer to a like question, if it passes as the answer to this one. */
    public Optional<Draft> similar(String stage, String model, String text) {
        return Optional.of(words(stage, model, text))
                .filter(draft -> draft.outcome() == Outcome.SUCCESS)
                .map(draft -> draft.as(Draft.Kind.SIMILAR, null));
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
                        ? Draft.of(
                                call.stage(),
                                call.callee(),
                                reply.text(),
                                Verdict.failed(reply.outcome(), null, errors))
                        : null);
    }

    private Draft words(String stage, String model, String text) {
        Draft draft = text(stage, model, text);
        return content.needsToolCall()
                ? draft.rejected(Outcome.INVALID_TOOL_CALL, List.of(Content.CALL_A_TOOL))
                : draft;
    }

    private Draft text(String stage, String model, String text) {
        return Draft.of(
                stage,
                model,
                text,
                task.checks().judge(text, content.input(), content.outputSchema(), content.requiresJson(), maxDepth));
    }

    private Draft proposal(Draft draft, List<Part.ToolCall> calls, List<Tool> offered) {
        ToolCallCheck.Judged judged = ToolCallCheck.judge(calls, offered, content.input(), maxDepth);
        return draft.calling(judged.calls(), judged.errors(), false);
    }

    private Draft forTheCaller(Job.ModelCall call, Reply reply) throws InvalidRequest {
        ToolCallCheck.Judged judged = ToolCallCheck.judge(reply.toolCalls(), content.toolSpecs(), maxDepth);
        boolean valid = judged.errors().isEmpty();
        // Words beside the calls have passed none of the task's checks, so they go on only if there are none.
        return Draft.of(call.stage(), call.callee(), isChecked() ? "" : reply.text())
                .calling(
                        valid ? judged.calls() : reply.toolCalls(),
                        judged.errors(),
                        valid && task.checks().needsReviewWhateverTheOutput(content.input()));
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
