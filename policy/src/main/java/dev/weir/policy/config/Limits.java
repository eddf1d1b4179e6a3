package dev.weir.policy.config;

/** The largest request or reply that Weir takes. */
public record Limits(int maxBytes, int maxDepth) {
    public static final Limits DEFAULT = new Limits(4 << 20, 200);

    /** What a topic must hold: a request, an answer both raw and parsed, and their envelope. */
    public int recordBytes() {
        return 4 * maxBytes + (256 << 10);
    }
}
