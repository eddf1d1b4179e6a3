package dev.weir.policy.run;

import dev.weir.model.FailureReason;
import dev.weir.model.RiskLevel;
import dev.weir.policy.agent.Step;
import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.protocol.CacheMessage.Kept;
import dev.weir.policy.protocol.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides where a request goes once its Answer, or the cache, has had its say. */
record Routing(Task task, Closing closing, int serial) {
    RunState accept(Draft draft, List<String> found, boolean inDossier) {
        Execution execution = closing.execution();
        Trail trail = closing.history().trail();
        boolean lackedATool =
                trail.withheld().stream().anyMatch(tool -> !closing.transcript().hasResultOf(tool));
        boolean lackedFacts = closing.dossier().memory(execution).facts() == null;
        List<String> flags = new ArrayList<>(found);
        if (lackedATool) {
            flags.add("tool_unavailable");
        }
        if (lackedFacts) {
            flags.add("memory_unavailable");
        }
        boolean similar = draft.kind() == Draft.Kind.SIMILAR;
        if (draft.needsReview()
                || (isRisky()
                        && (similar
                                || Standing.of(task, execution.terms(), trail.inChain(draft.stage()))
                                                .depth()
                                        > 0))) {
            return (inDossier ? closing : closing.adding(draft)).openCase(FailureReason.REVIEW_REQUIRED, flags, serial);
        }
        Ending ending = Ending.success(draft, flags);
        if (similar) {
            return closing.finish(ending.fromCache().flagged("similar_question"));
        }
        Optional<Stage> stage = task.stage(draft.stage());
        if (stage.filter(Stage::simplified).isPresent()) {
            return closing.finish(ending.flagged("simplified").degraded(null, null));
        }
        int tokens = execution.terms().promptTokens() + trail.bytes() / Tokens.CHARS_PER_TOKEN;
        boolean shortened = stage.map(Stage::maxInputChars)
                .filter(max -> tokens > max / Tokens.CHARS_PER_TOKEN)
                .isPresent();
        ending = shortened ? ending.flagged("input_shortened") : ending;
        // An answer that had to do without something is not the answer to keep.
        return closing.finish(
                lackedATool ? ending.degraded(null, null) : ending,
                shortened || lackedATool || lackedFacts ? null : new Kept(draft, flags));
    }

    /** Makes a proposal that has passed its checks the agent's next step. */
    RunState act(Draft proposal, @Nullable String approvedBy) {
        Closing clear = closing.withoutDrafts();
        Execution execution = closing.execution();
        Trail trail = closing.history().trail();
        Step proposed = Step.of(proposal);
        Step step = approvedBy == null
                ? proposed
                : proposed.with(0, proposed.uses().getFirst().approved(approvedBy));
        Agent agent = task.agent();
        if (agent == null
                || trail.steps() - execution.nature().inheritedSteps() >= agent.maxSteps()
                || closing.transcript().goesInCircles(step)) {
            return new Routing(task, clear, serial).giveUp(Stop.exhausted(FailureReason.STEP_LIMIT));
        }
        if ((long) trail.bytes() + step.bytes() > closing.config().limits().transcriptBytes()) {
            return new Routing(task, clear, serial).giveUp(Stop.exhausted(FailureReason.TOO_LARGE));
        }
        closing.dossier().keep(trail.steps(), step);
        History history = closing.history()
                .along(trail.stepped(proposal.stage(), step.bytes()))
                .withCallsRenewed();
        return new Router(closing.config(), closing.turn(), execution, history, serial).carryOn();
    }

    RunState recalled(Kept answer, @Nullable FailureReason degrading) {
        if (isRisky()) {
            return closing.adding(answer.draft()).openCase(FailureReason.REVIEW_REQUIRED, answer.flags(), serial);
        }
        Ending ending = Ending.success(answer.draft(), answer.flags()).fromCache();
        Task.Degrade degrade = task.degrade();
        return closing.finish(
                degrading == null
                        ? ending
                        : ending.flagged("stale").degraded(degrading, degrade == null ? null : degrade.message()));
    }

    RunState giveUp(Stop stop) {
        Stop.Exit exit = stop.exit();
        if (exit == Stop.Exit.EXHAUSTED) {
            exit = closing.drafts() > 0 ? Stop.Exit.TRIAGE : Stop.Exit.DEGRADE;
        }
        if (exit == Stop.Exit.TRIAGE) {
            return closing.openCase(stop.reason(), List.of(), serial);
        }
        Task.Degrade degrade = task.degrade();
        if (exit == Stop.Exit.DLQ || degrade == null) {
            return closing.fail(stop.reason());
        }
        // A stale answer may go to review and back to the planner, which cannot be shown a call with no result.
        return degrade.cacheTtl() != null
                        && closing.execution().cacheKey() != null
                        && !closing.transcript().awaitsResult()
                ? Consultation.begin(task, closing, serial + 1, degrade.cacheTtl(), stop.reason())
                : lastResort(stop.reason());
    }

    RunState lastResort(FailureReason reason) {
        return task.degrade() == null ? closing.fail(reason) : closing.degrade(task.degrade(), reason);
    }

    private boolean isRisky() {
        return closing.execution().terms().riskLevel() == RiskLevel.HIGH;
    }
}
