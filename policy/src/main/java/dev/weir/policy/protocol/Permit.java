package dev.weir.policy.protocol;

/** Leave to make one call to a model, between two times. Every permit is released exactly once. */
public record Permit(String model, long notBefore, long startBy) {}
