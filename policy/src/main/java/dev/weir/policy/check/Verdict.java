package dev.weir.policy.check;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the checks make of an answer.
 *
 * @param parsed the answer's JSON whenever it could be recovered, even if it then failed
 * @param errors written for a model to act on
 * @param needsReview whether an answer that passed must still be shown to a person
 * @param repairable whether a model that sees only this text could make JSON of it without guessing
 */
public record Verdict(
        Outcome outcome, @Nullable JsonText parsed, List<String> errors, boolean needsReview, boolean repairable) {

    static Verdict passed(@Nullable JsonText parsed, boolean needsReview) {
        return new Verdict(Outcome.SUCCESS, parsed, List.of(), needsReview, false);
    }

    static Verdict failed(Outcome outcome, @Nullable JsonText parsed, List<String> errors) {
        return new Verdict(outcome, parsed, errors, false, false);
    }

    static Verdict unreadable(Unreadable fault) {
        Outcome outcome = fault.kind() == Unreadable.Kind.TOO_DEEP ? Outcome.TOO_LARGE : Outcome.INVALID_JSON;
        return new Verdict(
                outcome, null, List.of(fault.getMessage()), false, fault.kind() == Unreadable.Kind.MALFORMED);
    }
}
