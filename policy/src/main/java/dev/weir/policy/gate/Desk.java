package dev.weir.policy.gate;

import dev.weir.policy.machine.Stored;

/** A model's admission on one partition. It exists only while the model's quota is used up or tickets wait. */
public record Desk(long shutUntil) implements Stored {}
