package dev.weir.policy.protocol;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Verdict;
import dev.weir.policy.conversation.OpenAiForm;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.machine.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model's answer and what the checks made of it.
 *
 * @param model its author, also when another model repaired its syntax
 * @param repairable whether a model that sees only the text could mend it without guessing
 * @param reasoning the provider's opaque part of a proposal
 */
public record Draft(
        String stage,
        String model,
        String text,
        @Nullable JsonText parsed,
        @Nullable JsonText toolCalls,
        Outcome outcome,
        List<String> errors,
        boolean needsReview,
        boolean repairable,
        Kind kind,
        @Nullable JsonText reasoning)
        implements Stored {
    public enum Kind {
        ANSWER,
        /** An agent's tool calls, which Weir runs. */
        PROPOSAL,
        /** The answer to a like question, from the semantic cache. */
        SIMILAR
    }

    public static Draft of(String stage, String model, String text, Verdict verdict) {
        return new Draft(
                stage,
                model,
                text,
                verdict.parsed(),
                null,
                verdict.outcome(),
                verdict.errors(),
                verdict.needsReview(),
                verdict.repairable(),
                Kind.ANSWER,
                null);
    }

    /** Words that no check has found fault with. */
    public static Draft of(String stage, String model, String text) {
        return of(stage, model, text, new Verdict(Outcome.SUCCESS, null, List.of(), false, false));
    }

    public Draft rejected(Outcome why, List<String> issues) {
        return new Draft(stage, model, text, parsed, toolCalls, why, issues, needsReview, false, kind, reasoning);
    }

    /** With these tool calls, which pass unless there are {@code faults}. */
    public Draft calling(List<Part.ToolCall> calls, List<String> faults, boolean review) {
        return new Draft(
                stage,
                model,
                text,
                null,
                OpenAiForm.toolCalls(calls),
                faults.isEmpty() ? Outcome.SUCCESS : Outcome.INVALID_TOOL_CALL,
                faults,
                review,
                false,
                kind,
                reasoning);
    }

    public Draft as(Kind other, @Nullable JsonText opaque) {
        return new Draft(
                stage, model, text, parsed, toolCalls, outcome, errors, needsReview, repairable, other, opaque);
    }

    public List<Part.ToolCall> calls() {
        return toolCalls == null ? List.of() : OpenAiForm.toolCalls(toolCalls);
    }

    /** The answer as its model gave it. */
    public String asWritten() {
        return toolCalls != null ? toolCalls.text() : text;
    }

    /** The answer as a reviewer or a critic should read it. */
    public String shown() {
        return toolCalls != null ? toolCalls.text() : parsed != null ? parsed.text() : text;
    }
}
