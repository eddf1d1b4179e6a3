package dev.weir.policy.machine;

/** A record that is kept in a state store or on one of the pipeline's own topics. Its simple name identifies it. */
public interface Stored {}
