package dev.weir.policy.alert;

import dev.weir.policy.machine.Stored;

/**
 * The latest incident of one circuit.
 *
 * @param calmMs how long the circuit must stay closed to end it
 * @param dueAt when it is to end, or once it has, to be forgotten
 */
public record Outage(Phase phase, long since, long calmMs, long dueAt) implements Stored {
    public enum Phase {
        OPEN,
        CLOSED,
        OVER
    }
}
