package dev.weir.policy.config.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code params} and {@code max_output_tokens} of a model or a task. */
record Parameters(JsonText passedThrough, @Nullable Integer maxOutputTokens) {
    private static final int MOST_TOKENS = 10_000_000;
    private static final Set<String> OUTPUT_CAPS =
            Set.of("max_tokens", "max_completion_tokens", "maxOutputTokens", "max_output_tokens");
    private static final Set<String> RESERVED = Set.of("stream", "messages", "model");
    private static final Set<String> ANSWER_COUNTS = Set.of("n", "candidateCount");
    private static final String GEMINI_GROUP = "generationConfig";

    /** An output cap is lifted out of the parameters, since Weir budgets by it and raises it after a truncation. */
    static Parameters read(Section owner) {
        List<Setting> caps = new ArrayList<>(List.of(owner.get("max_output_tokens")));
        ObjectNode passedThrough = passThrough(owner.get("params"), caps);
        Integer cap = null;
        for (Setting setting : caps) {
            Integer tokens = setting.integer(1, MOST_TOKENS).orElse(null);
            if (cap == null) {
                cap = tokens;
            } else if (tokens != null && !tokens.equals(cap)) {
                setting.reject("disagrees with another output cap. Keep only max_output_tokens");
            }
        }
        return new Parameters(JsonText.of(passedThrough), cap);
    }

    private static ObjectNode passThrough(Setting params, List<Setting> caps) {
        ObjectNode passed = Json.MAPPER.createObjectNode();
        params.entries().forEach((name, value) -> {
            if (OUTPUT_CAPS.contains(name)) {
                caps.add(value);
            } else if (RESERVED.contains(name)) {
                value.reject("is set by Weir. Remove it");
            } else if (ANSWER_COUNTS.contains(name)
                    && value.json().filter(count -> count.asInt() != 1).isPresent()) {
                value.reject("must be 1, because Weir checks one answer a call. Remove it");
            } else if (name.equals(GEMINI_GROUP)) {
                passed.set(name, passThrough(value, caps));
            } else {
                passed.set(name, value.json().orElse(passed.nullNode()));
            }
        });
        return passed;
    }
}
