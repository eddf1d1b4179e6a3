package dev.weir.bench.harness;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Script;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The simulator, with a script for each model. A model that has none answers at once. Thread-safe. */
public final class SimulatedProvider implements AutoCloseable {
    private final Map<String, Script> scripts = new ConcurrentHashMap<>();
    private final Multiset<String> counts = ConcurrentHashMultiset.create();
    private final Simulator simulator;

    SimulatedProvider() throws IOException {
        Script healthy = Scenario.HEALTHY.script();
        simulator = Simulator.start("127.0.0.1", 0, call -> {
            counts.add(call.model());
            return scripts.getOrDefault(call.model(), healthy).respond(call);
        });
    }

    public String baseUrl() {
        return simulator.url() + "/v1";
    }

    public void play(String model, Script script) {
        scripts.put(model, script);
    }

    public long count(String model) {
        return counts.count(model);
    }

    public Calls calls(String model) {
        return new Calls(simulator.calls()).where(call -> call.model().equals(model));
    }

    @Override
    public void close() {
        simulator.close();
    }
}
