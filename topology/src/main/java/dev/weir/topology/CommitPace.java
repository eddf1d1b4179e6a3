package dev.weir.topology;

/**
 * When one stream thread commits. Every hop waits for a commit, and a commit costs as much as some hundred records. So
 * a quiet thread commits almost at once, and a busy one in batches that grow with its load.
 */
final class CommitPace {
    static final long LONGEST_MS = 100;

    private static final double MS_PER_RECORD_A_SECOND = 0.01;

    /** The rate is an average over about this long. */
    private static final double MEMORY_MS = 250;

    /** A few records that come together are no backlog. */
    private static final int FREE_STREAK = 2;

    private double recordsPerSecond;
    private long committedAt;
    private long openedAt;
    private int uncommitted;
    private long work;

    /** Commits in a row after which more work was waiting. A rate cannot show that: slow commits keep it low. */
    private int streak;

    /** Called once in each round of the thread, with what it gave in the round before. */
    long round(long before) {
        // A whole round with no work shows that nothing waits.
        streak = before == work ? 0 : streak;
        return work;
    }

    void worked(long now) {
        work++;
        if (uncommitted++ == 0) {
            openedAt = now;
        }
    }

    /** If this returns true, the caller must commit. */
    boolean takeTurn(long now) {
        if (uncommitted == 0) {

            return false;
        }
        long elapsed = Math.abs(now - committedAt);
        double faded = recordsPerSecond * Math.exp(-elapsed / MEMORY_MS);
        double forBacklog = streak <= FREE_STREAK ? 0 : Math.pow(2, streak);
        if (elapsed < Math.min(LONGEST_MS, Math.max(1, faded * MS_PER_RECORD_A_SECOND))
                || Math.abs(now - openedAt) < Math.min(LONGEST_MS, forBacklog)) {
            return false;
        }
        recordsPerSecond = faded + uncommitted * 1_000 / MEMORY_MS;
        committedAt = now;
        uncommitted = 0;
        streak++;
        return true;
    }
}
