package dev.weir.app.runtime;

import dev.weir.connectors.executor.Staging;
import dev.weir.topology.Observer;
import java.util.List;

/**
 * What an instance is started for.
 *
 * @param observers hear the flow, beside the log and the traces
 * @param staging answers some of the calls of an eval
 */
public record Duty(Role role, List<Observer> observers, Staging staging) {
    public static final Duty USUAL = staged(Staging.NONE);

    /** The two halves of a pipeline meet only in Kafka, so each can be scaled by itself. */
    public enum Role {
        ALL,
        FLOW,
        EXECUTOR;

        public boolean hasFlow() {
            return this != EXECUTOR;
        }

        public boolean hasExecutor() {
            return this != FLOW;
        }
    }

    public static Duty staged(Staging staging) {
        return new Duty(Role.ALL, List.of(), staging);
    }

    public static Duty serving(Role role, List<Observer> observers) {
        return new Duty(role, observers, Staging.NONE);
    }
}
