package dev.weir.policy.config.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.weir.policy.check.Checks;
import dev.weir.policy.check.Expression;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Route;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Suggestions;
import dev.weir.policy.config.Template;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the chains of one task: its {@code models} and those of its {@code routes}. */
final class ChainReader {
    static final String NAME_A_MODEL = "Name an entry of models";

    private static final int MOST_STAGES = 3;

    private final Catalog<Model> models;
    private final boolean hasSchema;
    private final Map<String, Stage> stagesByName = new HashMap<>();

    ChainReader(Catalog<Model> models, boolean hasSchema) {
        this.models = models;
        this.hasSchema = hasSchema;
    }

    List<Stage> chain(Section owner) {
        Setting setting = owner.require("models", NAME_A_MODEL);
        List<Setting> items = setting.items();
        if (setting.isPresent() && (items.isEmpty() || items.size() > MOST_STAGES)) {
            setting.reject("has " + items.size() + " models. List from 1 to " + MOST_STAGES);
        }
        List<Stage> chain = new ArrayList<>();
        for (Setting item : items) {
            stage(item).ifPresent(stage -> {
                if (chain.contains(stage)) {
                    item.reject("repeats a model. List it once, and use retry.max_attempts to try it again");
                } else if (!stagesByName
                        .computeIfAbsent(stage.name(), name -> stage)
                        .equals(stage)) {
                    item.reject("is called " + Mistakes.quote(stage.name())
                            + ", as another stage is. Give it its own name");
                }
                chain.add(stage);
            });
        }
        return chain;
    }

    List<Route> routes(Setting setting) {
        return setting.items().stream()
                .flatMap(item -> item.section(this::route).stream())
                .toList();
    }

    private Optional<Route> route(Section route) {
        List<Stage> stages = chain(route);
        return route.require("when", "Give a condition over request or input")
                .parsed(source -> Expression.compile(source, Route.REQUEST, Checks.INPUT))
                .map(when -> new Route(
                        Hashing.murmur3_32_fixed()
                                .hashString(when.source(), UTF_8)
                                .toString(),
                        when,
                        stages));
    }

    private Optional<Stage> stage(Setting item) {
        if (!item.isPresent()) {
            return item.reject("is empty. " + NAME_A_MODEL);
        }
        return item.isScalar()
                ? models.find(item, "model").map(model -> Stage.of(model.name()))
                : item.section(this::tailored);
    }

    private Optional<Stage> tailored(Section stage) {
        Map<String, Integer> pool = pool(stage);
        String system = stage.get("system").text().orElse(null);
        Template prompt = stage.get("prompt").parsed(TaskReader::prompt).orElse(null);
        Integer maxInputChars =
                stage.get("max_input_chars").integer(100, Integer.MAX_VALUE).orElse(null);
        boolean simplified = stage.get("simplified").bool().orElse(false);
        if (simplified && !hasSchema) {
            stage.get("simplified").reject("needs a schema to take the required fields from. Give the task one");
        }
        String variant = simplified
                ? "simplified"
                : maxInputChars != null ? "short" : system != null || prompt != null ? "prompt" : "";
        String name = stage.get("name")
                .text()
                .orElse(String.join("+", pool.keySet()) + (variant.isEmpty() ? "" : "/" + variant));
        return pool.isEmpty()
                ? Optional.empty()
                : Optional.of(new Stage(name, pool, system, prompt, maxInputChars, simplified));
    }

    private Map<String, Integer> pool(Section stage) {
        Setting members = stage.get("pool");
        Map<String, Integer> pool = new LinkedHashMap<>();
        if (!members.isPresent()) {
            models.find(stage.require("model", NAME_A_MODEL + ", or give a pool"), "model")
                    .ifPresent(model -> pool.put(model.name(), 1));
        } else if (stage.get("model").isPresent()) {
            members.reject("cannot stand beside model. Keep one of them");
        } else if (members.json().filter(JsonNode::isEmpty).isPresent() && !members.isScalar()) {
            members.reject("is empty. " + NAME_A_MODEL);
        } else if (members.json().filter(JsonNode::isObject).isPresent()) {
            members.entries().forEach((name, weight) -> {
                if (models.sound().containsKey(name)) {
                    pool.put(name, weight.integer(1, 1_000_000).orElse(1));
                } else if (!models.names().contains(name)) {
                    members.rejectKey(
                            weight,
                            "has an unknown model " + Mistakes.quote(name) + ". "
                                    + Suggestions.advice(name, models.names()));
                }
            });
        } else {
            members.items()
                    .forEach(member -> models.find(member, "model").ifPresent(model -> pool.put(model.name(), 1)));
        }
        return Collections.unmodifiableMap(pool);
    }
}
