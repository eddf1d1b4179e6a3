package dev.weir.app.eval;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.app.CannotRun;
import dev.weir.app.ops.Admission;
import dev.weir.app.ops.Refused;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.RequestKey;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Suggestions;
import dev.weir.policy.config.Task;
import dev.weir.policy.request.RequestFields;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads golden cases, and holds each to the configuration before anything is paid for. */
public final class GoldenFile {
    private final Config config;
    private final @Nullable String judge;
    private final Admission admission;
    private final Map<String, Integer> lineByName = new HashMap<>();
    private final Set<String> keys = new HashSet<>();

    private GoldenFile(Config config, @Nullable String judge) {
        this.config = config;
        this.judge = judge;
        this.admission = new Admission(config);
    }

    /** Without a {@code judge}, a rubric is applied by its task's critic, or else by its first model. */
    public static List<Golden> read(Path file, Config config, @Nullable String judge) {
        if (judge != null && !config.models().containsKey(judge)) {
            throw new CannotRun("--judge names an unknown model. "
                    + Suggestions.advice(judge, config.models().keySet()));
        }
        var reader = new GoldenFile(config, judge);
        List<Golden> cases = new ArrayList<>();
        new JsonFile(file).read((entry, line) -> reader.golden(entry, line).ifPresent(cases::add));
        if (cases.isEmpty()) {
            throw new CannotRun(file
                    + " has no cases. Write one a line, such as {\"name\": \"a\", \"input\": \"…\", \"expect\": {}}");
        }
        return cases;
    }

    private Optional<Golden> golden(Entry entry, int line) {
        if (!entry.json().isObject()) {
            return entry.reject("must be an object with a name, an input and what to expect");
        }
        Optional<String> name = entry.get("name")
                .required("Give each case its own, by which a baseline knows it")
                .text();
        name.map(found -> lineByName.putIfAbsent(found, line))
                .ifPresent(
                        first -> entry.get("name").reject("is already on line " + first + ". Give each case its own"));
        entry.get("note").text();
        Expectation expect = Expectation.read(entry.get("expect"), config);
        List<Fault> faults = entry.get("faults").items().stream()
                .flatMap(fault -> Fault.read(fault, config).stream())
                .toList();
        Map<String, JsonText> results = toolResults(entry.get("tool_results"));
        ObjectNode fields = Json.MAPPER.createObjectNode();
        for (String field : RequestFields.ALL) {
            if (entry.get(field).isPresent()) {
                fields.set(field, entry.get(field).json());
            }
        }
        entry.rejectOtherKeys();
        return task(entry.get("task_type")).flatMap(task -> {
            if (expect.maxCostUsd() != null && !config.unpriced(task).isEmpty()) {
                entry.get("expect")
                        .reject("has a max_cost_usd, which needs prices. Add one to: "
                                + String.join(", ", config.unpriced(task)));
            }
            // The judges are tasks too, so no request may count on its task being the only one.
            fields.put("task_type", task.name());
            fields.putIfAbsent("request_id", TextNode.valueOf("eval-" + UUID.randomUUID()));
            return admit(entry, fields)
                    .flatMap(request -> name.map(found -> new Golden(
                            found,
                            task.name(),
                            request,
                            expect,
                            faults,
                            results,
                            expect.rubric() == null ? null : judgeOf(task))));
        });
    }

    private Map<String, JsonText> toolResults(Entry given) {
        Map<String, JsonText> results = new HashMap<>();
        given.entries().forEach((tool, result) -> {
            if (!config.tools().containsKey(tool)) {
                given.reject("names an unknown tool \"" + tool + "\". "
                        + Suggestions.advice(tool, config.tools().keySet()));
            }
            results.put(tool, JsonText.of(result.json()));
        });
        return results;
    }

    private Optional<Task> task(Entry named) {
        return named.isPresent()
                ? named.name("task", config.tasks().keySet()).map(config.tasks()::get)
                : Optional.ofNullable(config.taskOf(null))
                        .or(() -> named.reject("is missing. Use one of: "
                                + String.join(", ", config.tasks().keySet())));
    }

    private Optional<Admission.Admitted> admit(Entry entry, ObjectNode fields) {
        try {
            Admission.Admitted request = admission.admit(Json.bytes(fields), null);
            return keys.add(RequestKey.of(request.tenantId(), request.requestId()))
                    ? Optional.of(request)
                    : entry.get("request_id").reject("is another case's too. Leave it out, or give each its own");
        } catch (Refused e) {
            return entry.reject("is not a request that Weir takes. " + e.getMessage());
        }
    }

    private String judgeOf(Task task) {
        return judge != null
                ? judge
                : task.critic() != null
                        ? task.critic().model()
                        : task.everyModel().getFirst();
    }
}
