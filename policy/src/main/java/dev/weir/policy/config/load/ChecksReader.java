package dev.weir.policy.config.load;

import dev.weir.policy.check.Checks;
import dev.weir.policy.check.Confidence;
import dev.weir.policy.check.Expression;
import dev.weir.policy.check.Rule;
import java.util.List;
import java.util.Optional;

/** Reads the keys of a task that make up its {@link Checks}. */
final class ChecksReader {
    private ChecksReader() {}

    static Checks read(Section task, SchemaReader schemas) {
        return new Checks(
                schemas.read(task.get("schema")).orElse(null),
                task.get("requires_json").bool().orElse(false),
                rules(task.get("rules"), Checks.OUTPUT),
                task.get("confidence").optionalSection(ChecksReader::confidence).orElse(null),
                condition(task.get("review_when"), Checks.OUTPUT).orElse(null));
    }

    /** Conditions over {@code subject} and the input. */
    static List<Rule> rules(Setting setting, String subject) {
        return setting.items().stream()
                .flatMap(item -> rule(item, subject).stream())
                .toList();
    }

    private static Optional<Rule> rule(Setting item, String subject) {
        if (item.isScalar()) {
            return condition(item, subject).map(check -> new Rule(check, null));
        }
        return item.section(rule -> {
            String message = rule.get("message").text().map(String::strip).orElse(null);
            return condition(rule.require("check", "Add a condition, such as \"" + subject + ".total >= 0\""), subject)
                    .map(check -> new Rule(check, message));
        });
    }

    private static Optional<Expression> condition(Setting setting, String subject) {
        return setting.parsed(source -> Expression.compile(source.strip(), subject, Checks.INPUT));
    }

    private static Optional<Confidence> confidence(Section confidence) {
        String field = confidence
                .get("field")
                .matching("[^.]+(\\.[^.]+)*", "a field of the answer, such as meta.confidence")
                .orElse("confidence");
        return confidence
                .require("min", "Add the lowest confidence that passes, such as 0.65")
                .decimal(0, 100)
                .map(min -> new Confidence(field, min));
    }
}
