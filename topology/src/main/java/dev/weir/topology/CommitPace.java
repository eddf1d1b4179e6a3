package dev.weir.topology;

/**
 * When one stream thread commits. Every hop waits for a commit, and a commit costs as much as some hundred records. So
 * a quiet thread commits almost at once, and a busy one in batches that grow with its load.
 */
final class CommitPace {
    static final long LONGEST_MS = 100;
    /** A timer may be this late on a thread that has had no work for a while, which then costs little. */
    static final long IDLE_POLL_MS = 50;

    private static final long BUSY_POLL_MS = 10;
    private static final long IDLE_AFTER_MS = 2_000;
    private static final ThreadLocal<CommitPace> PACES = ThreadLocal.withInitial(CommitPace::new);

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

    static CommitPace ofThisThread() {
        return PACES.get();
    }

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

    /** How long the thread may wait for records. */
    long pollMs(long now) {
        if (uncommitted > 0) {
            return Math.clamp((long) Math.ceil(msToTurn(now)), 1, BUSY_POLL_MS);
        }
        return now - committedAt > IDLE_AFTER_MS ? IDLE_POLL_MS : BUSY_POLL_MS;
    }

    /** If this returns true, the caller must commit. */
    boolean takeTurn(long now) {
        if (uncommitted == 0 || msToTurn(now) > 0) {
            return false;
        }
        recordsPerSecond = rate(now) + uncommitted * 1_000 / MEMORY_MS;
        committedAt = now;
        uncommitted = 0;
        streak++;
        return true;
    }

    private double msToTurn(long now) {
        double forLoad = Math.max(1, rate(now) * MS_PER_RECORD_A_SECOND);
        double forBacklog = streak <= FREE_STREAK ? 0 : Math.pow(2, streak);
        return Math.max(
                Math.min(LONGEST_MS, forLoad) - Math.abs(now - committedAt),
                Math.min(LONGEST_MS, forBacklog) - Math.abs(now - openedAt));
    }

    private double rate(long now) {
        return recordsPerSecond * Math.exp(-Math.abs(now - committedAt) / MEMORY_MS);
    }
}
