package dev.weir.policy.config.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.weir.model.Json;
import dev.weir.policy.check.Checks;
import dev.weir.policy.check.Confidence;
import dev.weir.policy.check.Expression;
import dev.weir.policy.check.OutputSchema;
import dev.weir.policy.check.Rule;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Route;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Template;
import dev.weir.policy.config.Tool;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What shapes a task's answers. While its digest stays the same, a resumed run keeps the answers that it has. */
record Definition(
        List<Model> called,
        List<Stage> stages,
        List<Route> routes,
        @Nullable String system,
        Template prompt,
        Checks checks,
        @Nullable Critic critic,
        @Nullable Model repair,
        Parameters parameters,
        List<Tool> tools,
        @Nullable Model reducer) {

    private static final int DIGEST_BYTES = 16;
    private static final Pattern STRING_OR_SPACE =
            Pattern.compile("(\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+')|\\s+");

    record Critic(Model model, @Nullable String instructions) {}

    String digest() {
        Confidence confidence = checks.confidence();
        OutputSchema schema = checks.schema();
        List<?> parts = Arrays.asList(
                called.stream().map(Definition::model).distinct().toList(),
                chain(stages),
                routes.stream()
                        .map(route -> Arrays.asList(code(route.when()), chain(route.stages())))
                        .toList(),
                prose(system),
                prose(prompt.canonical()),
                schema == null ? null : json(schema.text().tree()),
                checks.requiresJson(),
                rules(checks.rules()),
                confidence == null
                        ? null
                        : List.of(confidence.field(), confidence.min().stripTrailingZeros()),
                code(checks.reviewWhen()),
                critic == null ? null : Arrays.asList(model(critic.model()), prose(critic.instructions())),
                repair == null ? null : model(repair),
                json(parameters.passedThrough().tree()),
                parameters.maxOutputTokens(),
                tools.stream()
                        .map(tool -> Arrays.asList(
                                tool.name(),
                                prose(tool.description()),
                                json(tool.spec().parameters().tree()),
                                rules(tool.rules())))
                        .toList(),
                reducer == null ? null : model(reducer));
        return Hashing.sha256().hashBytes(Json.bytes(parts)).toString().substring(0, 2 * DIGEST_BYTES);
    }

    /** Names and weights are left out, so that another key in a pool changes nothing. */
    private static List<?> chain(List<Stage> stages) {
        return stages.stream()
                .map(stage -> Arrays.asList(
                        prose(stage.system()),
                        stage.prompt() == null ? null : prose(stage.prompt().canonical()),
                        stage.maxInputChars(),
                        stage.simplified()))
                .toList();
    }

    private static List<?> rules(List<Rule> rules) {
        return rules.stream()
                .map(rule -> Arrays.asList(code(rule.check()), rule.message()))
                .toList();
    }

    private static List<?> model(Model model) {
        return Arrays.asList(
                model.provider().dialect(), model.id(), json(model.params().tree()), model.maxOutputTokens());
    }

    /** YAML's styles of string differ in their last line break. */
    private static @Nullable String prose(@Nullable String text) {
        return text == null ? null : text.strip();
    }

    private static @Nullable String code(@Nullable Expression expression) {
        return expression == null
                ? null
                : STRING_OR_SPACE.matcher(expression.source()).replaceAll("$1");
    }

    /** The value with its keys in order and its numbers in one spelling. */
    private static Object json(JsonNode value) {
        if (value.isObject()) {
            Map<String, Object> sorted = new TreeMap<>();
            value.forEachEntry((key, member) -> sorted.put(key, json(member)));
            return sorted;
        }
        if (value.isArray()) {
            return value.valueStream().map(Definition::json).toList();
        }
        return value.isNumber() ? value.decimalValue().stripTrailingZeros() : value;
    }
}
