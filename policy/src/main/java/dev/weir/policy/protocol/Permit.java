package dev.weir.policy.protocol;

/**
 * Leave to make one call to a model, between two times. Every permit is released exactly once.
 *
 * @param epoch the circuit's when it was granted
 * @param estimate the tokens that its ticket expected
 * @param charged the tokens that the gate counted for it
 * @param bytes the size of its request
 */
public record Permit(
        String model, long notBefore, long startBy, int epoch, boolean probe, int estimate, long charged, int bytes) {}
