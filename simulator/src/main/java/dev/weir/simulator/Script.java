package dev.weir.simulator;

import java.util.Map;

/** Decides how the simulator responds. It runs on the simulator's one thread, so it must not block. */
@FunctionalInterface
public interface Script {
    Response respond(SimulatedCall call);

    /** Gives each model its own script. */
    static Script byModel(Map<String, Script> scripts, Script otherwise) {
        var fixed = Map.copyOf(scripts);
        return call -> fixed.getOrDefault(call.model(), otherwise).respond(call);
    }
}
