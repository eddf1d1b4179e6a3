package dev.weir.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitPaceTest {
    private final CommitPace pace = new CommitPace();
    private long now = 1_000_000;
    private long round;

    private int commitsInASecond(int records) {
        int commits = 0;
        for (int ms = 0; ms < 1_000; ms++) {
            for (int record = ms * records / 1_000; record < (ms + 1) * records / 1_000; record++) {
                pace.worked(now);
            }
            round = pace.round(round);
            commits += pace.takeTurn(++now) ? 1 : 0;
        }
        return commits;
    }

    @Test
    void itCommitsEachRecordWhenQuietInBatchesWhenBusyAndNeverForNothing() {
        assertThat(commitsInASecond(0)).isZero();
        assertThat(commitsInASecond(100)).isEqualTo(100);
        commitsInASecond(30_000);
        assertThat(commitsInASecond(30_000)).isEqualTo(10);
        commitsInASecond(100);
        assertThat(commitsInASecond(100)).isEqualTo(100);
    }

    @Test
    void slowCommitsDoNotKeepABacklogToOneRecordEach() {
        int records = 0;
        for (long end = now + 2_000; now < end; records++) {
            pace.worked(++now);
            boolean commits = pace.takeTurn(now);
            // Punctuation comes between asking for a commit and making it.
            round = pace.round(round);
            boolean again = pace.takeTurn(now + 1);
            now += commits || again ? 30 : 0;
        }

        assertThat(records).isGreaterThan(1_300);
    }

    @Test
    void aLightLoadAfterABacklogIsCommittedAtOnceAgain() {
        for (int records = 0; records < 1_000; records++) {
            pace.worked(++now);
            var _ = pace.takeTurn(now);
        }
        commitsInASecond(100);

        assertThat(commitsInASecond(100)).isEqualTo(100);
    }

    @Test
    void aClockThatIsSetBackDelaysNoCommit() {
        commitsInASecond(100);
        now -= 60_000;

        assertThat(commitsInASecond(100)).isEqualTo(100);
    }

    @Test
    void aPollEndsWhenACommitIsDueAndIsLongOnlyWhenIdle() {
        var fresh = new CommitPace();
        fresh.worked(10_000);
        assertThat(fresh.takeTurn(10_000)).isTrue();
        assertThat(fresh.pollMs(10_000)).isEqualTo(10);
        assertThat(fresh.pollMs(20_000)).isEqualTo(CommitPace.IDLE_POLL_MS);

        fresh.worked(10_000);
        assertThat(fresh.takeTurn(10_000)).isFalse();
        assertThat(fresh.pollMs(10_000)).isEqualTo(1);
    }
}
