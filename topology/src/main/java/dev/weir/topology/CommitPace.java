package dev.weir.topology;

import org.jspecify.annotations.Nullable;

/**
 * When one stream thread commits. Every hop waits for a commit, and a commit costs as much as some hundred records. So
 * a quiet thread commits almost at once, and a busy one in batches that grow with its load and with what a commit takes.
 */
final class CommitPace {
    /** A timer may be this late on a thread that has had no work for a while, which then costs little. */
    static final long IDLE_POLL_MS = 50;

    static final long LONGEST_MS = 300;

    private static final long BUSY_POLL_MS = 10;
    private static final long IDLE_AFTER_MS = 2_000;

    private static final ThreadLocal<CommitPace> PACES = ThreadLocal.withInitial(CommitPace::new);
    private static final double MS_PER_RECORD_A_SECOND = 0.01;
    private static final long LONGEST_FOR_A_RATE_MS = 100;

    /** A thread that never waits for records works this many times as long as it commits. */
    private static final double WORK_PER_COMMIT = 4;

    /** The rate is an average over about this long. */
    private static final double MEMORY_MS = 250;

    private static final double BUSY_MEMORY_MS = 60;

    private double recordsPerSecond;
    private long committedAt;
    private long openedAt;
    private int uncommitted;

    /** Whether this round of punctuation ends in a commit, once its first task has asked. */
    private @Nullable Boolean due;

    /** Of the time outside commits, the share that was not spent in polls. A rate cannot show that: slow commits keep it low. */
    private double busy;

    private double commitMs;
    private long accountedTo;

    static CommitPace ofThisThread() {
        return PACES.get();
    }

    void processed(long now) {
        due = null;
        worked(now);
    }

    void worked(long now) {
        if (uncommitted++ == 0) {
            openedAt = now;
        }
    }

    /** Tells how long the thread may wait for records. */
    long beginPoll(long now) {
        account(now, 1);
        due = null;
        if (uncommitted > 0) {
            return Math.clamp((long) Math.ceil(msToTurn(now)), 1, BUSY_POLL_MS);
        }
        return now - committedAt > IDLE_AFTER_MS ? IDLE_POLL_MS : BUSY_POLL_MS;
    }

    void endPoll(long now) {
        account(now, 0);
    }

    /** Whether what is done now will be committed at once. Every task of a round gets one answer, so none is always too early. */
    boolean isDue(long now) {
        account(now, 1);
        if (due == null) {
            due = msToTurn(now) <= 0;
        }
        return due;
    }

    /** If this returns true, the caller must ask for a commit. */
    boolean takeTurn(long now) {
        if (uncommitted == 0 || !isDue(now)) {
            return false;
        }
        recordsPerSecond = rate(now) + uncommitted * 1_000 / MEMORY_MS;
        committedAt = now;
        uncommitted = 0;
        return true;
    }

    /** Streams also commits unasked. */
    void committed(long now) {
        commitMs += (Math.clamp(now - accountedTo, 0, LONGEST_MS) - commitMs) / 2;
        accountedTo = now;
        uncommitted = 0;
        due = null;
    }

    private void account(long now, double share) {
        if (now > accountedTo && accountedTo > 0) {
            busy = share + (busy - share) * Math.exp((accountedTo - now) / BUSY_MEMORY_MS);
        }
        accountedTo = now;
    }

    private double msToTurn(long now) {
        double forRate = Math.clamp(rate(now) * MS_PER_RECORD_A_SECOND, 1, LONGEST_FOR_A_RATE_MS);
        long forBacklog = Math.min(LONGEST_MS, (long) (WORK_PER_COMMIT * commitMs * busy * busy));
        return Math.max(forRate - Math.abs(now - committedAt), (double) forBacklog - Math.abs(now - openedAt));
    }

    private double rate(long now) {
        return recordsPerSecond * Math.exp(-Math.abs(now - committedAt) / MEMORY_MS);
    }
}
