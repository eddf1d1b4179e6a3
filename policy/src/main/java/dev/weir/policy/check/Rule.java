package dev.weir.policy.check;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A condition over {@code output} and {@code input} that an answer must meet, and what to tell a model if it does not. */
public record Rule(Expression check, @Nullable String message) {

    /** A rule that cannot be evaluated is violated too, since it has shown nothing. */
    Optional<String> violation(Variables variables) {
        String broken = message == null ? "This must hold: " + check : message + " (rule: " + check + ")";
        try {
            return check.test(variables) ? Optional.empty() : Optional.of(broken);
        } catch (Expression.Failure e) {
            return Optional.of(broken + "; it could not be checked: " + e.getMessage());
        }
    }
}
