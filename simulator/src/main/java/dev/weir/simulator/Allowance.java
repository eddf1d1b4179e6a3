package dev.weir.simulator;

/** What is left of a limit on {@code requests} or {@code tokens}, and how long until it is whole again. */
record Allowance(String unit, long limit, long remaining, long resetMs) {}
