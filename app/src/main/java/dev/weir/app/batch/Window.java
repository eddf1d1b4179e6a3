package dev.weir.app.batch;

import static java.util.Objects.requireNonNull;

import dev.weir.model.FailureReason;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are in the pipeline. It starts narrow, so that a wrong key is found after a few calls, and widens as
 * results come or time passes without that sign.
 */
final class Window {
    static final int SETUP_FAULTS_TO_STOP = 20;

    private static final int FIRST_ROWS = 24;
    private static final int MOST_ROWS = 10_000;
    private static final long MOST_BYTES = 64L << 20;
    private static final long WIDEN_EVERY_MS = 2_000;

    private final Map<String, Integer> rows = new HashMap<>();
    private long bytes;
    private int width = FIRST_ROWS;
    private long widenAt;
    private int setupFaults;

    boolean hasRoom(long now) {
        widenAt = widenAt == 0 ? now + WIDEN_EVERY_MS : widenAt;
        if (now >= widenAt && setupFaults == 0) {
            widenAt = now + WIDEN_EVERY_MS;
            width = Math.min(MOST_ROWS, 4 * width);
        }
        return !isMisconfigured() && rows.size() < width && bytes < MOST_BYTES;
    }

    void enter(String identity, int size) {
        rows.put(identity, size);
        bytes += size;
    }

    void leave(String identity, @Nullable FailureReason reason) {
        bytes -= requireNonNull(rows.remove(identity));
        if (reason == FailureReason.AUTH || reason == FailureReason.MODEL_UNAVAILABLE) {
            setupFaults++;
        } else if (!isMisconfigured()) {
            setupFaults = 0;
            width = Math.min(MOST_ROWS, width + 7);
        }
    }

    boolean holds(String identity) {
        return rows.containsKey(identity);
    }

    int size() {
        return rows.size();
    }

    boolean isMisconfigured() {
        return setupFaults >= SETUP_FAULTS_TO_STOP;
    }
}
