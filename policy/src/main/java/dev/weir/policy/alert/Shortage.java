package dev.weir.policy.alert;

import dev.weir.policy.machine.Stored;

/** A budget that people have been warned of, in the period that ends at {@code period}. */
public record Shortage(long period, long spent, long since, long reviewAt) implements Stored {}
