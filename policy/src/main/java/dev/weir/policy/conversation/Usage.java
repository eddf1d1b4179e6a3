package dev.weir.policy.conversation;

/** Billed tokens. {@code input} includes {@code cachedInput}, and {@code output} includes reasoning. */
public record Usage(long input, long cachedInput, long output) {
    public static final Usage NONE = new Usage(0, 0, 0);

    public long total() {
        return input + output;
    }
}
