package dev.weir.app.signals;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Header;
import dev.weir.topology.Observer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts what this instance's flow does. Every label's value is in the configuration, or is {@link #UNKNOWN}. */
final class FlowMeters implements Observer {
    private static final String UNKNOWN = "(unknown)";

    private final Config config;
    private final Memo<String, TaskMeters> tasks;
    private final Map<Integer, Map<String, Integer>> waiting = new ConcurrentHashMap<>();

    FlowMeters(Config config, MeterRegistry registry) {
        this.config = config;
        this.tasks = new Memo<>(task -> new TaskMeters(new Meters(registry, Tags.of("task", task))));
        config.tasks().keySet().forEach(tasks::get);
        for (String callee : config.callees()) {
            Gauge.builder("weir.waiting.requests", () -> waitingFor(callee))
                    .description("Tickets that wait at this instance's desks")
                    .tag("model", callee)
                    .register(registry);
        }
    }

    @Override
    public void published(Event event, List<Header> headers) {
        Attempt attempt = event.attempt();
        Result result = event.result();
        if (event.type() == Event.Type.ACCEPTED) {
            task(event).accepted();
        } else if (attempt != null) {
            task(event)
                    .callee(config.callee(attempt.model()) == null ? UNKNOWN : attempt.model())
                    .attempted(attempt, requireNonNull(event.call()));
        } else if (result != null) {
            task(event).reached(result, event.isVerdict());
        }
    }

    @Override
    public void waiting(int partition, Map<String, Integer> tickets) {
        waiting.put(partition, Map.copyOf(tickets));
    }

    private int waitingFor(String callee) {
        return waiting.values().stream()
                .mapToInt(desks -> desks.getOrDefault(callee, 0))
                .sum();
    }

    private TaskMeters task(Event event) {
        Task task = event.taskType() == null ? config.taskOf(null) : config.task(event.taskType());
        return tasks.get(task == null ? UNKNOWN : task.name());
    }
}
