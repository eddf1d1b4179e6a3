package dev.weir.simulator;

/** Decides how the simulator responds. It runs on the simulator's one thread, so it must not block. */
@FunctionalInterface
public interface Script {
    Response respond(SimulatedCall call);
}
