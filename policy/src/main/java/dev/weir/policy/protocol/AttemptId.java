package dev.weir.policy.protocol;

/** Names one try of one execution. A message that carries any but the current one is stale. */
public record AttemptId(String executionId, int serial) {
    /** For one of a step's tool calls, each of which numbers its own tries. */
    public static AttemptId ofToolCall(String executionId, int index, int serial) {
        return new AttemptId(executionId + '/' + index, serial);
    }

    /** Ends the name of a row for it, since a step's tool calls wait at the same time under one key. No key holds a line break. */
    public String rowSuffix() {
        int index = executionId.indexOf('/');
        return index < 0 ? "" : '\n' + executionId.substring(index + 1);
    }
}
