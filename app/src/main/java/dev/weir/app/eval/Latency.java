package dev.weir.app.eval;

import dev.weir.model.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The times of one step's calls, by nearest rank. */
public record Latency(int calls, long p50Ms, long p95Ms) {
    static Map<String, Latency> byStep(Collection<Score> scores) {
        Map<Event.Step, List<Long>> times = new EnumMap<>(Event.Step.class);
        scores.forEach(score -> score.timings()
                .forEach(timing -> times.computeIfAbsent(timing.step(), step -> new ArrayList<>())
                        .add(timing.latencyMs())));
        Map<String, Latency> steps = new LinkedHashMap<>();
        times.forEach((step, all) -> {
            all.sort(null);
            steps.put(step.label(), new Latency(all.size(), rank(all, 50), rank(all, 95)));
        });
        return steps;
    }

    private static long rank(List<Long> sorted, long percent) {
        return sorted.get((int) ((sorted.size() * percent + 99) / 100) - 1);
    }
}
