package dev.weir.policy.arrival;

import dev.weir.policy.machine.Stored;

/** That a dead letter has been replayed. It is kept for ever, as dead letters are. */
public record Replayed() implements Stored {}
