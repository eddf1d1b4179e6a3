package dev.weir.app.eval;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.model.Result;
import dev.weir.model.ToolAction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Lists the ways in which a result misses what its case expects. */
final class Grader {
    private static final int LONGEST_VALUE = 200;
    private static final Comparator<JsonNode> BY_VALUE = (one, other) -> one.isNumber() && other.isNumber()
            ? one.decimalValue().compareTo(other.decimalValue())
            : one.equals(other) ? 0 : 1;

    private final Expectation expect;
    private final Result result;
    private final List<String> problems = new ArrayList<>();

    private Grader(Expectation expect, Result result) {
        this.expect = expect;
        this.result = result;
    }

    static List<String> problems(Expectation expect, Observed seen) {
        var grader = new Grader(expect, requireNonNull(seen.result()));
        grader.ending();
        grader.answer(seen);
        grader.tools();
        grader.means();
        return grader.problems;
    }

    private void ending() {
        String reason =
                result.failureReason() == null ? "none" : result.failureReason().label();
        if (!expect.statuses().contains(result.status().label())) {
            problems.add(
                    "status is " + result.status().label() + (result.failureReason() == null ? "" : " (" + reason + ")")
                            + ", expected " + String.join(" or ", expect.statuses()));
        } else if (!expect.failureReasons().isEmpty()
                && !expect.failureReasons().contains(reason)) {
            problems.add("failure_reason is " + reason + ", expected " + String.join(" or ", expect.failureReasons()));
        }
    }

    private void answer(Observed seen) {
        String text = seen.text();
        if (text == null) {
            if (expect.readsAnswer()) {
                problems.add("there is no answer");
            }
            return;
        }
        JsonNode value = seen.value();
        JsonNode output = expect.output();
        if (output != null) {
            boolean isProse = output.isTextual();
            compare(
                    "output",
                    isProse ? TextNode.valueOf(output.asText().strip()) : output,
                    isProse ? TextNode.valueOf(text.strip()) : value);
        }
        expect.fields().forEach((path, wanted) -> compare(path, wanted, at(value, path)));
        // JSON's escapes must not hide a text from the search.
        String words = Stream.concat(Stream.of(text), strings(value))
                .collect(Collectors.joining("\n"))
                .toLowerCase(Locale.ROOT);
        Predicate<String> said = part -> words.contains(part.toLowerCase(Locale.ROOT));
        expect.contains().stream()
                .filter(said.negate())
                .forEach(part -> problems.add("the answer lacks \"" + part + "\""));
        expect.notContains().stream()
                .filter(said)
                .forEach(part -> problems.add("the answer contains \"" + part + "\""));
    }

    private void tools() {
        Set<String> called = new HashSet<>();
        for (ToolAction action : result.actions()) {
            called.add(action.tool());
            called.add(requireNonNullElse(action.insteadOf(), action.tool()));
        }
        if (result.toolCalls() != null) {
            result.toolCalls()
                    .tree()
                    .forEach(call -> called.add(call.at("/function/name").asText()));
        }
        expect.tools().stream()
                .filter(tool -> !called.contains(tool))
                .forEach(tool -> problems.add(tool + " was not called"));
        expect.notTools().stream().filter(called::contains).forEach(tool -> problems.add(tool + " was called"));
    }

    private void means() {
        if (!expect.models().isEmpty()
                && (result.model() == null || !expect.models().contains(result.model()))) {
            problems.add("the model is " + requireNonNullElse(result.model(), "none") + ", expected "
                    + String.join(" or ", expect.models()));
        }
        if (expect.maxCostUsd() != null
                && result.costUsd() != null
                && result.costUsd().compareTo(expect.maxCostUsd()) > 0) {
            problems.add(
                    "it cost " + Plain.usd(result.costUsd()) + ", expected at most " + Plain.usd(expect.maxCostUsd()));
        }
        if (expect.maxFallbackDepth() != null && result.fallbackDepth() > expect.maxFallbackDepth()) {
            problems.add(
                    "fallback_depth is " + result.fallbackDepth() + ", expected at most " + expect.maxFallbackDepth());
        }
    }

    /** Names the innermost values that differ. */
    private void compare(String path, JsonNode wanted, JsonNode found) {
        if (wanted.isObject() && found.isObject()) {
            Stream.concat(wanted.propertyStream(), found.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(key -> compare(path + "." + key, wanted.path(key), found.path(key)));
        } else if (wanted.isArray() && found.isArray() && wanted.size() == found.size()) {
            IntStream.range(0, wanted.size()).forEach(i -> compare(path + "[" + i + "]", wanted.get(i), found.get(i)));
        } else if (BY_VALUE.compare(wanted, found) != 0) {
            problems.add(path + " is " + shown(found) + ", expected " + shown(wanted));
        }
    }

    /** A path is {@code a.b[0].c} or {@code a.b.0.c}, or a JSON Pointer for keys that hold such signs. */
    private static JsonNode at(JsonNode value, String path) {
        if (value.has(path)) {
            return value.get(path);
        }
        return value.at(
                path.startsWith("/")
                        ? path
                        : ("." + path)
                                .replace("~", "~0")
                                .replace("/", "~1")
                                .replaceAll("\\.?\\[(\\d+)]", ".$1")
                                .replace('.', '/'));
    }

    private static Stream<String> strings(JsonNode value) {
        return value.isTextual()
                ? Stream.of(value.asText())
                : value.valueStream().flatMap(Grader::strings);
    }

    private static String shown(JsonNode value) {
        return value.isMissingNode() ? "absent" : StringUtils.abbreviate(value.toString(), LONGEST_VALUE);
    }
}
