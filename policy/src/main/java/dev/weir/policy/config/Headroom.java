package dev.weir.policy.config;

/** How an instance divides its heap between the things that a backlog or a provider could make grow. */
public record Headroom(long heapBytes) {
    public static Headroom ofThisProcess() {
        return new Headroom(Runtime.getRuntime().maxMemory());
    }

    /** The requests whose calls are running. Each is on the heap about three times over. */
    public long payloadBytes() {
        return heapBytes / 8;
    }

    /** Half, so that a model which hangs leaves room for the others. */
    public long payloadBytesPerModel() {
        return payloadBytes() / 2;
    }

    /** The replies that are being read or checked. */
    public long replyBytesPerModel() {
        return heapBytes / 64;
    }

    /** The bodies of HTTP requests that are being read or stored. */
    public long httpBytes() {
        return heapBytes / 32;
    }

    /** The requests that wait for their slow checks. */
    public long unvettedBytesPerTask() {
        return heapBytes / 64;
    }
}
