package dev.weir.policy.config;

/** The largest request or reply that Weir takes. */
public record Limits(int maxBytes, int maxDepth) {
    public static final Limits DEFAULT = new Limits(4 << 20, 200);

    /** What a topic must hold: a request, its steps and memory, an answer both raw and parsed, and their envelope. */
    public int recordBytes() {
        return 4 * maxBytes + (256 << 10);
    }

    /** What an agent's steps may take of a record. With {@link #memoryBytes} it is the room of one request. */
    public int transcriptBytes() {
        return maxBytes - memoryBytes();
    }

    public int memoryBytes() {
        return maxBytes / 4;
    }
}
