package dev.weir.topology;

/**
 * When one stream thread commits. Every hop waits for a commit, and a commit costs as much as some hundred records. So
 * a quiet thread commits almost at once, and a busy one in batches that grow with its load.
 */
final class CommitPace {
    static final long LONGEST_MS = 100;

    private static final double SHORTEST_MS = 2;
    private static final double MS_PER_RECORD_A_SECOND = 0.01;

    /** The rate is an average over about this long. */
    private static final double MEMORY_MS = 250;

    private double recordsPerSecond;
    private long committedAt;
    private int uncommitted;

    void worked() {
        uncommitted++;
    }

    /** If this returns true, the caller must commit. */
    boolean takeTurn(long now) {
        long elapsed = Math.abs(now - committedAt);
        double kept = recordsPerSecond * Math.exp(-elapsed / MEMORY_MS);
        if (uncommitted == 0 || elapsed < Math.min(LONGEST_MS, Math.max(SHORTEST_MS, kept * MS_PER_RECORD_A_SECOND))) {
            return false;
        }
        recordsPerSecond = kept + uncommitted * 1_000 / MEMORY_MS;
        committedAt = now;
        uncommitted = 0;
        return true;
    }
}
