package dev.weir.bench.gate;

import dev.weir.bench.harness.Setup;
import dev.weir.simulator.Fault;
import dev.weir.simulator.Scenario;
import java.time.Duration;

/** The models that drills use, on both sides of the wire. */
final class Models {
    static final Duration PROBE_AFTER = Duration.ofSeconds(2);
    static final Duration REOPEN_FOR = Duration.ofSeconds(3);

    static final Scenario UP =
            Scenario.HEALTHY.withLatency(Duration.ofMillis(100)).withAnswer("Fine");
    static final Scenario DOWN = Scenario.HEALTHY.withFault(Fault.SERVER_ERROR, 1);

    private Models() {}

    /** It has a price, since one drill's budget makes every model need one. */
    static Setup model(String name, String limits) {
        return Setup.EMPTY.model(
                name,
                "price: {input: 1, output: 1}, limits: {%s}, circuit: {probe_after: %dms, reopen_for: %dms}"
                        .formatted(limits, PROBE_AFTER.toMillis(), REOPEN_FOR.toMillis()));
    }

    /** A model, and a task of the same name that has no fallback. */
    static Setup alone(String name, String limits) {
        return model(name, limits).task(name, "models: " + name);
    }
}
