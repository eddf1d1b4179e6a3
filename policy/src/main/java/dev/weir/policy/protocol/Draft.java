package dev.weir.policy.protocol;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.machine.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model's answer and what the checks made of it.
 *
 * @param model its author, also when another model repaired its syntax
 * @param repairable whether a model that sees only the text could mend it without guessing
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
        boolean repairable)
        implements Stored {

    public Draft rejected(Outcome why, List<String> issues) {
        return new Draft(stage, model, text, parsed, toolCalls, why, issues, needsReview, false);
    }

    /** The answer as a reviewer or a critic should read it. */
    public String shown() {
        return toolCalls != null ? toolCalls.text() : parsed != null ? parsed.text() : text;
    }
}
