package dev.weir.app.eval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.check.JsonRecovery;
import dev.weir.policy.check.Unreadable;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What became of a request.
 *
 * @param result null if it was given up, for the reason {@code trouble}
 * @param held the last answer of a request in triage, which its result leaves out
 * @param attempts the event of each attempt
 */
record Observed(
        @Nullable Result result,
        @Nullable String held,
        List<Event> attempts,
        @Nullable String trouble) {
    /** Outcomes that say that the provider could not be asked, and nothing of the prompt or the model. */
    private static final Set<Outcome> UNREACHED =
            EnumSet.of(Outcome.AUTH, Outcome.QUOTA, Outcome.RATE_LIMIT, Outcome.PROVIDER_ERROR, Outcome.LOST);

    /** The answer as text; null if there is none. */
    @Nullable
    String text() {
        if (result == null || result.status() == Result.Status.TRIAGE) {
            return held;
        }
        return result.parsedOutput() != null ? result.parsedOutput().unquoted() : result.rawOutput();
    }

    /** The answer as JSON if it is that, and else as a string. */
    JsonNode value() {
        String text = text();
        if (result != null && result.parsedOutput() != null) {
            return result.parsedOutput().tree();
        }
        try {
            return text == null
                    ? MissingNode.getInstance()
                    : JsonRecovery.recover(text, Json.DEEPEST).tree();
        } catch (Unreadable prose) {
            return TextNode.valueOf(text);
        }
    }

    /** Why the request says nothing of the configuration, if it does not. */
    Optional<String> obstacle() {
        if (result == null || result.status() == Result.Status.SUCCESS) {
            return Optional.ofNullable(trouble);
        }
        return result.attempts().stream()
                .reduce((earlier, later) -> later)
                .filter(last -> UNREACHED.contains(last.outcome())
                        && last.kind() != Attempt.Kind.TOOL
                        && !Fault.wasInjected(last))
                .map(last -> "the model " + last.model() + " gave "
                        + last.outcome().label() + ": " + String.join("; ", last.errors()));
    }
}
