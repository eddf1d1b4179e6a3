package dev.weir.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitPaceTest {
    private final CommitPace pace = new CommitPace();
    private long now = 1_000_000;

    /** On a thread that spends no time on its records or its commits. */
    private int commitsInASecond(int records) {
        int commits = 0;
        for (int ms = 0; ms < 1_000; ms++) {
            var _ = pace.beginPoll(now);
            pace.endPoll(++now);
            for (int record = ms * records / 1_000; record < (ms + 1) * records / 1_000; record++) {
                pace.processed(now);
            }
            commits += pace.takeTurn(now) ? 1 : 0;
        }
        return commits;
    }

    /** Each record takes a millisecond. Gives how many were done. */
    private int workOffABacklog(long forMs, long commitMs) {
        int records = 0;
        for (long end = now + forMs; now < end; records++) {
            pace.processed(++now);
            if (pace.takeTurn(now)) {
                now += commitMs;
                pace.committed(now);
            }
        }
        return records;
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
        assertThat(workOffABacklog(2_000, 30)).isGreaterThan(1_300);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 30, 70})
    void aBacklogGetsMostOfTheThreadWhateverACommitTakes(int commitMs) {
        workOffABacklog(3_000, commitMs);

        assertThat(workOffABacklog(10_000, commitMs)).isGreaterThan(7_500);
    }

    @Test
    void aLightLoadAfterABacklogIsCommittedAtOnceAgain() {
        workOffABacklog(1_000, 30);
        commitsInASecond(100);

        assertThat(commitsInASecond(100)).isEqualTo(100);
    }

    @Test
    void everyTaskOfARoundGetsOneAnswer() {
        pace.processed(now);
        assertThat(pace.takeTurn(now)).isTrue();
        assertThat(pace.isDue(now)).isTrue();

        pace.committed(now);
        assertThat(pace.isDue(now)).isFalse();
        assertThat(pace.isDue(now + 50)).isFalse();

        pace.processed(now + 50);
        assertThat(pace.isDue(now + 60)).isTrue();
    }

    @Test
    void aClockThatIsSetBackDelaysNoCommit() {
        commitsInASecond(100);
        now -= 60_000;

        assertThat(commitsInASecond(100)).isEqualTo(100);
    }

    @Test
    void aPollEndsWhenACommitIsDueAndIsLongOnlyWhenIdle() {
        pace.processed(10_000);
        assertThat(pace.takeTurn(10_000)).isTrue();
        assertThat(pace.beginPoll(10_000)).isEqualTo(10);
        assertThat(pace.beginPoll(20_000)).isEqualTo(CommitPace.IDLE_POLL_MS);

        pace.processed(10_000);
        assertThat(pace.takeTurn(10_000)).isFalse();
        assertThat(pace.beginPoll(10_000)).isEqualTo(1);
    }
}
