package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.request.Value;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task's checks on an answer. They run in order: JSON, schema, rules, confidence, and then the need for review. */
public record Checks(
        @Nullable OutputSchema schema,
        boolean requiresJson,
        List<Rule> rules,
        @Nullable Confidence confidence,
        @Nullable Expression reviewWhen) {

    public static final String OUTPUT = "output";
    public static final String INPUT = "input";

    public Checks {
        rules = List.copyOf(rules);
    }

    /** Whether the answer must be JSON, because the task says so or a check looks inside it. */
    public boolean wantsJson() {
        return schema != null
                || requiresJson
                || confidence != null
                || (reviewWhen != null && reviewWhen.reachesInto(OUTPUT))
                || rules.stream().anyMatch(rule -> rule.check().reachesInto(OUTPUT));
    }

    /** Judges an answer by these checks and by what its request adds to them. */
    public Verdict judge(
            String text, Value input, @Nullable OutputSchema requestSchema, boolean requestRequiresJson, int maxDepth) {
        if (requestSchema == null && !requestRequiresJson && !wantsJson()) {
            return judgeMeaning(TextNode.valueOf(text), null, input);
        }
        List<OutputSchema> schemas =
                Stream.of(schema, requestSchema).filter(Objects::nonNull).toList();
        JsonRecovery.Recovered answer;
        try {
            answer = JsonRecovery.recover(
                    text, maxDepth, value -> schemas.stream().allMatch(each -> each.resembles(value)));
        } catch (Unreadable fault) {
            return Verdict.unreadable(fault);
        }
        List<String> errors = Errors.bounded(schemas.stream().flatMap(each -> misfits(each, answer.tree())));
        return errors.isEmpty()
                ? judgeMeaning(answer.tree(), answer.text(), input)
                : Verdict.failed(Outcome.INVALID_OUTPUT, answer.text(), errors);
    }

    /** Whether the input alone asks for a review, as it must for tool calls, which have no output to look at. */
    boolean needsReviewWhateverTheOutput(Value input) {
        try {
            return reviewWhen != null
                    && reviewWhen.test(new Variables(name -> name.equals(INPUT) ? input.tree() : null));
        } catch (Expression.Failure needsOutput) {
            return false;
        }
    }

    private static Stream<String> misfits(OutputSchema schema, JsonNode output) {
        return schema.isEchoedBy(output)
                ? Stream.of(
                        "$: this repeats the schema. Give only a value that fits it, with its fields at the top level.")
                : schema.errors(output).stream();
    }

    private Verdict judgeMeaning(JsonNode output, @Nullable JsonText parsed, Value input) {
        var variables = new Variables(name -> name.equals(OUTPUT) ? output : name.equals(INPUT) ? input.tree() : null);
        List<String> violations = Errors.bounded(rules.stream().flatMap(rule -> rule.violation(variables).stream()));
        if (!violations.isEmpty()) {
            return Verdict.failed(Outcome.RULE_VIOLATION, parsed, violations);
        }
        Optional<String> shortfall = confidence == null ? Optional.empty() : confidence.shortfall(output);
        return shortfall.isPresent()
                ? Verdict.failed(Outcome.LOW_CONFIDENCE, parsed, Errors.bounded(shortfall.stream()))
                : Verdict.passed(parsed, needsReview(variables));
    }

    private boolean needsReview(Variables variables) {
        try {
            return reviewWhen != null && reviewWhen.test(variables);
        } catch (Expression.Failure undecided) {
            return true;
        }
    }
}
