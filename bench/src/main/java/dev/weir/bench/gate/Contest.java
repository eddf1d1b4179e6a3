package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Calls;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.SimulatedProvider;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.peer.Peer;
import dev.weir.bench.peer.Tuning;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.ScenarioScript;
import java.time.Instant;
import java.util.List;

/** One backlog, given to Weir and to the peer at the same time. Each has its own copy of the provider. */
final class Contest {
    private static final String PEER = "-peer";

    private final SimulatedProvider provider;
    private final String model;
    private final Tuning tuning;
    private final Batch weir;
    private final Batch peer;
    private List<ScenarioScript> scripts;

    Contest(Testbed testbed, Requests requests, int count, Scenario scenario, Tuning tuning) {
        this.provider = testbed.provider();
        this.model = requests.task();
        this.tuning = tuning;
        play(scenario);
        this.peer = Peer.start(
                provider.baseUrl(),
                Requests.of(model + PEER).sized(requests.promptChars()),
                count,
                tuning,
                Models.PROBE_AFTER,
                Models.REOPEN_FOR);
        this.weir = testbed.load().burst(requests, count);
    }

    void play(Scenario scenario) {
        scripts = List.of(scenario.script(), scenario.script());
        provider.play(model, scripts.getFirst());
        provider.play(model + PEER, scripts.get(1));
    }

    void changeRequestLimit(int count) {
        scripts.forEach(script -> script.changeRequestLimit(count));
    }

    Batch batch() {
        return weir;
    }

    /** Weir's calls so far. */
    Calls calls() {
        return provider.calls(model);
    }

    /** Waits for both to drain, which is timed from {@code from}. */
    Comparison finish(Instant from) {
        Wait.inTime(() -> weir.isDone() && peer.isDone());
        return new Comparison(
                Comparison.Cost.of(calls(), weir, from),
                Comparison.Cost.of(provider.calls(model + PEER), peer, from),
                tuning);
    }
}
