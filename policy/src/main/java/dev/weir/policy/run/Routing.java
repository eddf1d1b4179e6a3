package dev.weir.policy.run;

import dev.weir.model.FailureReason;
import dev.weir.model.RiskLevel;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.protocol.CacheMessage.Kept;
import dev.weir.policy.protocol.Draft;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides where a request goes once its Answer, or the cache, has had its say. */
record Routing(Task task, Closing closing, int serial) {
    RunState accept(Draft draft, List<String> flags, boolean inDossier) {
        Execution execution = closing.execution();
        if (draft.needsReview()
                || (isRisky()
                        && Standing.of(task, execution.terms(), draft.stage()).depth() > 0)) {
            return (inDossier ? closing : closing.adding(draft)).openCase(FailureReason.REVIEW_REQUIRED, flags, serial);
        }
        Optional<Stage> stage = task.stage(draft.stage());
        if (stage.filter(Stage::simplified).isPresent()) {
            return closing.finish(
                    Ending.success(draft, flags).flagged("simplified").degraded(null, null));
        }
        boolean shortened = stage.map(Stage::maxInputChars)
                .filter(max -> execution.terms().promptTokens() > max / Tokens.CHARS_PER_TOKEN)
                .isPresent();
        // An answer to part of the input is not the answer to keep for the whole.
        return shortened
                ? closing.finish(Ending.success(draft, flags).flagged("input_shortened"))
                : closing.succeed(new Kept(draft, flags));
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
        return degrade.cacheTtl() != null && closing.execution().cacheKey() != null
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
