package dev.weir.simulator;

/**
 * One call, logged as it arrives.
 *
 * @param status the HTTP status of its response, or 0 if it is left hanging
 * @param tokensIn the size of its prompt, whatever the status
 */
public record CallRecord(long atMillis, String model, int status, long tokensIn, long tokensOut, long promptHash) {}
