package dev.weir.app.eval;

import dev.weir.app.CannotRun;
import dev.weir.model.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an earlier eval found, by the names of its cases and steps. It holds no prompt and no answer. */
public record Baseline(Map<String, Mark> cases, Map<String, Latency> steps) {
    private static final String ADVICE = "Write the file with --save-baseline";

    public record Mark(boolean passed, @Nullable BigDecimal costUsd) {}

    public static Baseline of(List<Score> scores) {
        Map<String, Mark> cases = new LinkedHashMap<>();
        scores.forEach(
                score -> cases.put(score.name(), new Mark(score.verdict() == Score.Verdict.PASSED, score.costUsd())));
        return new Baseline(cases, Latency.byStep(scores));
    }

    public static Baseline read(Path file) {
        List<Baseline> found = new ArrayList<>();
        new JsonFile(file).read((entry, line) -> {
            if (!found.isEmpty()) {
                throw new CannotRun(file + ":" + line + ": a baseline is one JSON object. " + ADVICE);
            }
            found.add(read(entry));
        });
        if (found.isEmpty()) {
            throw new CannotRun(file + " is empty. " + ADVICE);
        }
        return found.getFirst();
    }

    /** One case a line, so that a change of the file reads well in a review. */
    public String text() {
        return "{\n" + section("cases", cases) + ",\n" + section("steps", steps) + "\n}\n";
    }

    private static Baseline read(Entry file) {
        Map<String, Mark> cases = new LinkedHashMap<>();
        file.get("cases").required(ADVICE).entries().forEach((name, mark) -> {
            cases.put(
                    name,
                    new Mark(
                            mark.get("passed").required(ADVICE).bool().orElse(false),
                            mark.get("cost_usd").amount().orElse(null)));
            mark.rejectOtherKeys();
        });
        Map<String, Latency> steps = new LinkedHashMap<>();
        file.get("steps").required(ADVICE).entries().forEach((name, step) -> {
            steps.put(name, new Latency(number(step, "calls"), number(step, "p50_ms"), number(step, "p95_ms")));
            step.rejectOtherKeys();
        });
        file.rejectOtherKeys();
        return new Baseline(cases, steps);
    }

    private static int number(Entry step, String key) {
        return step.get(key).required(ADVICE).count(0).orElse(0);
    }

    private static String section(String name, Map<String, ?> entries) {
        return entries.entrySet().stream()
                .map(entry -> "    " + Json.text(entry.getKey()) + ": " + Json.text(entry.getValue()))
                .collect(Collectors.joining(",\n", "  \"" + name + "\": {\n", "\n  }"));
    }
}
