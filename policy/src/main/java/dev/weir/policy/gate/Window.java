package dev.weir.policy.gate;

import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Symptom;

/**
 * How many permits a desk may have out before they only lengthen the pipeline's own queues, which all models share. Tickets
 * wait at the desk instead, where waiting is fair. As in TCP, a sign of a queue cuts it and time makes it grow.
 */
public record Window(int permits, long cutAt) {
    static final Window OPEN = new Window(Integer.MAX_VALUE, 0);

    private static final long MOST_TRANSIT_MS = 700;
    private static final double CUT_TO = 0.7;
    private static final double DOUBLES_IN_MS = 6_000;

    /** A desk with no more calls than this is not what makes the pipeline lag. */
    private static final int LEAST = 200;

    int at(long now) {
        return permits == Integer.MAX_VALUE
                ? permits
                : (int) (permits * Math.pow(2, Math.max(0, now - cutAt) / DOUBLES_IN_MS));
    }

    /** A permit from before the last cut tells of a queue that has been answered already. */
    Window after(DeskMessage.Release release, int running, long now) {
        long grantedAt = release.permit().notBefore();
        boolean queued = release.symptom() == Symptom.ALIVE && now - grantedAt - release.latencyMs() > MOST_TRANSIT_MS;
        return queued && grantedAt > cutAt && running > LEAST
                ? new Window(Math.max(LEAST, (int) (CUT_TO * running)), now)
                : this;
    }
}
