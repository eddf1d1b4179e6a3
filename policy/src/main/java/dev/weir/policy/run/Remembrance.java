package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.weir.model.Json;
import dev.weir.model.RequestKey;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.memory.Keepsake;
import dev.weir.policy.memory.PastTurn;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Content;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An execution's dealings with memory and the semantic cache: before its first call, and after its answer. */
record Remembrance(Task task, Turn turn, Execution execution) {
    /** Whether there is anything to recall. Facts count as missing until they come. */
    boolean prepareRecall() {
        if (wantsFacts()) {
            dossier().keep(dossier().memory(execution).with(null));
        }
        return wantsFacts() || scope() != null;
    }

    /** What a question must share with another, beside its tenant and user, to get its answer. Null if it may get none. */
    @Nullable
    String scope() {
        Terms terms = execution.terms();
        return task.minSimilarity() == null
                        || execution.cacheKey() == null
                        || !Content.of(dossier().request()).isOneQuestion(task)
                ? null
                : Hashing.sha256()
                        .hashBytes(Json.bytes(Arrays.asList(
                                task.name(),
                                task.definition(),
                                terms.route(),
                                terms.modelProfile(),
                                terms.maxOutputTokens(),
                                task.agent() == null ? null : terms.sessionId())))
                        .toString();
    }

    void answered(String answer) {
        Terms terms = execution.terms();
        if (task.memory() == null || (terms.sessionId() == null && !wantsFacts())) {
            return;
        }
        PastTurn past = new PastTurn(Content.of(dossier().request()).said(task), answer).clipped(PastTurn.LONGEST);
        if (terms.sessionId() != null) {
            turn.route(
                    RequestKey.of(terms.tenantId(), terms.sessionId()),
                    new SessionMessage.Answered(execution.cause(), past));
        }
        if (wantsFacts()) {
            Chores.start(Chore.FACTS, execution.cause(), past, turn);
        }
    }

    void keep(Draft answer) {
        String scope = scope();
        if (scope != null && answer.toolCalls() == null && answer.text().length() <= Keepsake.LONGEST) {
            long expiresAt = turn.now() + requireNonNull(task.cacheTtl()).toMillis();
            Chores.start(
                    Chore.KEEP,
                    execution.cause(),
                    new Keepsake(
                            scope,
                            Content.of(dossier().request()).question(task),
                            answer.stage(),
                            answer.model(),
                            answer.text(),
                            expiresAt),
                    turn);
        }
    }

    private boolean wantsFacts() {
        return task.facts() != null
                && execution.nature().remembers()
                && execution.terms().userId() != null;
    }

    private Dossier dossier() {
        return new Dossier(turn.rows());
    }
}
