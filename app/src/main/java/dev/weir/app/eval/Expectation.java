package dev.weir.app.eval;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.FailureReason;
import dev.weir.model.Labelled;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a case asks of its result. An empty list and a null ask nothing. */
record Expectation(
        List<String> statuses,
        List<String> failureReasons,
        @Nullable JsonNode output,
        Map<String, JsonNode> fields,
        List<String> contains,
        List<String> notContains,
        List<String> tools,
        List<String> notTools,
        List<String> models,
        @Nullable BigDecimal maxCostUsd,
        @Nullable Integer maxFallbackDepth,
        @Nullable String rubric) {

    static Expectation read(Entry expect, Config config) {
        List<String> statuses = expect.get("status").names("status", labels(Result.Status.values()));
        Map<String, JsonNode> fields = new LinkedHashMap<>();
        expect.get("fields").entries().forEach((path, value) -> fields.put(path, value.json()));
        Entry output = expect.get("output");
        // A request may bring tools of its own, for its caller to run.
        Set<String> tools = expect.root().path("tools").isArray()
                ? expect.root()
                        .path("tools")
                        .valueStream()
                        .map(tool -> tool.at("/function/name").asText())
                        .collect(Collectors.toSet())
                : config.tools().keySet();
        var read = new Expectation(
                statuses.isEmpty() ? List.of(Result.Status.SUCCESS.label()) : statuses,
                expect.get("failure_reason").names("failure_reason", labels(FailureReason.values())),
                output.json().isMissingNode() ? null : output.json(),
                fields,
                expect.get("contains").texts(),
                expect.get("not_contains").texts(),
                expect.get("tools").names("tool", tools),
                expect.get("not_tools").names("tool", tools),
                expect.get("models").names("model", config.models().keySet()),
                expect.get("max_cost_usd").amount().orElse(null),
                expect.get("max_fallback_depth").count(0).orElse(null),
                expect.get("rubric").text().orElse(null));
        expect.rejectOtherKeys();
        if (statuses.isEmpty() && !expect.get("status").isPresent() && !read.failureReasons.isEmpty()) {
            expect.reject("has a failure_reason, which no success has. Add a status, such as \"failed\" or \"triage\"");
        }
        return read;
    }

    boolean readsAnswer() {
        return output != null || !fields.isEmpty() || !contains.isEmpty() || rubric != null;
    }

    private static List<String> labels(Labelled[] constants) {
        return Arrays.stream(constants).map(constant -> constant.label()).toList();
    }
}
