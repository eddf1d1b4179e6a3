package dev.weir.policy.gate;

import static dev.weir.policy.gate.Fleet.FINE;
import static dev.weir.policy.gate.Fleet.second;
import static dev.weir.policy.rig.Says.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.CircuitStatus;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CircuitTest {
    private static final Says DOWN = failure(Outcome.PROVIDER_ERROR);

    @Test
    void anOutageCostsOneProbePerIntervalEachWithAnotherRequestAndLosesNothing() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(call -> second(call) < 300 ? DOWN : FINE);
        fleet.submit(1_000, "");
        fleet.pass(400);

        assertThat(fleet.calls("m", 0, 2)).hasSizeLessThan(40);
        assertThat(fleet.calls("m", 2, 300))
                .extracting(call -> (int) second(call) / 10)
                .containsExactly(3, 9, 15, 21, 27);
        assertThat(fleet.calls("m", 2, 300)).extracting(Sent::run).doesNotHaveDuplicates();
        assertThat(fleet.calls("m", 330, 333)).as("the ramp").hasSizeBetween(2, 100);
        assertThat(fleet.rig.results).hasSize(1_000).allMatch(result -> result.status() == Status.SUCCESS);
        assertThat(fleet.rig.stored('r', 'd')).isZero();
    }

    @Test
    void trafficMovesToTheFallbackAndReturnsByItself() {
        var fleet = new Fleet("", "models: [m, other]");
        fleet.rig.replying(call -> call.model().equals("m") && second(call) > 5 && second(call) < 60 ? DOWN : FINE);
        fleet.stream(20, 120);
        fleet.pass(130);

        assertThat(fleet.calls("m", 7, 90)).hasSize(1);
        assertThat(fleet.calls("other", 100, 130)).isEmpty();
        assertThat(fleet.rig.results)
                .hasSize(2_400)
                .allMatch(result -> result.status() == Status.SUCCESS && result.latencyMs() < 10_000);
    }

    @Test
    void aRareRequestIsTheProbeWhenOneIsDue() {
        var fleet = new Fleet("", "models: [m, other]");
        fleet.rig.replying(failure(Outcome.QUOTA), FINE).resultOf("{'input': 'a'}");

        assertThat(fleet.rig.resultOf("{'input': 'b'}").model()).isEqualTo("m");
        assertThat(fleet.circuit()).containsExactly("open", "probing", "closed");
    }

    @Test
    void whenEveryStageIsOpenATaskThatCanDegradeDoesSoAtOnce() {
        var fleet = new Fleet("", "models: [m, other], degrade: {message: Later.}");
        fleet.rig.replying(DOWN);
        fleet.stream(20, 20);
        fleet.pass(25);

        assertThat(fleet.rig.results).hasSize(400).allMatch(result -> result.status() == Status.DEGRADED);
        assertThat(fleet.rig.results.get(399).latencyMs()).isLessThan(100);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void quickFailuresAmongSlowSuccessesNeverOpenIt(int seed) {
        var random = new Random(seed);
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(call -> random.nextInt(10) == 0 ? DOWN : FINE.after(2_000));
        fleet.stream(500, 10);
        fleet.pass(40);

        assertThat(fleet.circuit()).isEmpty();
        assertThat(fleet.rig.results).hasSize(5_000);
    }

    @Test
    void fiveFaultsInARowOpenItHoweverFarApart() {
        var fleet = new Fleet("", "models: m, retry: {max_attempts: 1}");
        fleet.rig.replying(DOWN);
        for (int request = 0; request < 5; request++) {
            assertThat(fleet.circuit()).isEmpty();
            fleet.rig.resultOf("{'input': 'hi'}");
        }

        assertThat(fleet.circuit()).containsExactly("open");
    }

    @Test
    void onlyTheProvidersFaultsCount() {
        var fleet = new Fleet("", "models: m, requires_json: true");
        for (Says reply :
                List.of(Says.answer("prose"), failure(Outcome.BAD_REQUEST), failure(Outcome.AUTH), Says.nothing())) {
            fleet.rig.replying(reply);
            fleet.submit(15, ", 'max_latency_ms': 3000");
            fleet.pass(10);
        }

        assertThat(fleet.attempts(Outcome.TIMEOUT)).isEqualTo(15);
        assertThat(fleet.circuit()).isEmpty();
    }

    @Test
    void aModelThatHangsIsHeldBackBeforeItsCallsTimeOut() {
        var fleet = new Fleet("", "models: [m, other]");
        fleet.rig.replying(call -> call.model().equals("m") && second(call) > 10 ? Says.nothing() : FINE);
        fleet.stream(50, 60);
        fleet.pass(61);

        assertThat(fleet.calls("m", 17, 61)).isEmpty();
        assertThat(fleet.rig.circuits.getFirst().cause()).isEqualTo(CircuitStatus.Cause.HANGING);
    }

    @Test
    void aModelThatWasOnlySlowIsLetGoAtItsFirstAnswer() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(call -> second(call) > 5 ? FINE.after(12_000) : FINE);
        fleet.stream(50, 40);
        fleet.pass(60);

        assertThat(fleet.circuit()).endsWith("probing", "closed").hasSizeLessThan(4);
        assertThat(fleet.rig.results).hasSize(2_000);
    }

    @Test
    void aPipelineThatStallsIsNotTakenForAModelThatHangs() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(FINE).result();
        fleet.rig.disturbing(usual -> List.of(20_000L));
        fleet.submit(40, "");
        fleet.pass(15);
        fleet.submit(1, "");
        fleet.pass(30);

        assertThat(fleet.circuit()).isEmpty();
    }

    @Test
    void aLongerWaitHoldsWhicheverComesFirst() {
        for (List<Long> waits : List.of(List.of(40_000L, 200_000L), List.of(200_000L, 40_000L))) {
            var fleet = new Fleet("", "models: m");
            fleet.rig.replying(
                    failure(Outcome.QUOTA, waits.getFirst()).after(1_000),
                    failure(Outcome.QUOTA, waits.get(1)).after(2_000),
                    FINE);
            fleet.submit(2, "");
            fleet.pass(300);

            assertThat(second(fleet.rig.calls.get(2))).isBetween(201.0, 203.0);
            assertThat(fleet.rig.results).hasSize(2);
        }
    }

    @Test
    void aCircuitThatIsOpenedByHandStaysOpenUntilItIsClosed() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(FINE).result();
        fleet.rig.send("m", new GateMessage.Switch("1", true));
        fleet.pass(1);
        fleet.submit(10, "");
        fleet.pass(600);
        assertThat(fleet.rig.calls).hasSize(1);

        fleet.rig.send("m", new GateMessage.Switch("2", false));
        fleet.pass(20);
        assertThat(fleet.rig.results).hasSize(11);
    }

    @Test
    void aLoneRequestThatWouldRatherWaitSitsOutAnOutage() {
        var fleet = new Fleet("", "models: [m, other], on_unavailable: wait");
        fleet.rig.replying(call -> second(call) < 1_800 ? DOWN : FINE);

        assertThat(fleet.rig.result()).extracting(Result::status, Result::model).containsExactly(Status.SUCCESS, "m");
    }

    @Test
    void requestsBehindAModelThatIsRemovedMoveOn() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(FINE).send("m", new GateMessage.Switch("1", true));
        fleet.submit(10, "");
        fleet.pass(5);
        fleet.rig.restart("models: {other: {}}\ntasks: {t: {models: other}}");
        fleet.pass(20);

        assertThat(fleet.rig.results).hasSize(10).allMatch(result -> "other".equals(result.model()));
    }

    @Test
    void fiveTimeoutsInARowOpenItThoughALaterCallIsAlwaysRunning() {
        var fleet = new Fleet("timeout: 30s", "models: m, retry: {max_attempts: 1}");
        fleet.rig.replying(Says.nothing());
        for (int request = 0; request < 10; request++) {
            fleet.submit(1, "");
            fleet.pass(20);
        }

        assertThat(fleet.circuit()).startsWith("open");
        assertThat(fleet.calls("m", 0, 135)).hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 100})
    void itOpensOnMoreFailuresThanTheUsualSampleHolds(int failures) {
        var fleet = new Fleet("circuit: {failures: " + failures + "}", "models: m, retry: {max_attempts: 1}");
        fleet.rig.replying(DOWN.after(500));
        fleet.stream(10, 20);
        fleet.pass(20);

        assertThat(fleet.circuit()).containsExactly("open");
        assertThat(fleet.rig.calls).hasSizeBetween(failures, failures + 10);
    }

    @Test
    void closingByHandEndsAPauseThatTheProviderAskedFor() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(failure(Outcome.RATE_LIMIT, 36_000_000), FINE);
        fleet.submit(1, "");
        fleet.pass(5);
        fleet.submit(10, "");
        fleet.pass(60);
        assertThat(fleet.rig.calls).hasSize(1);

        fleet.rig.send("m", new GateMessage.Switch("1", false));
        fleet.pass(20);

        assertThat(fleet.rig.results).hasSize(10).allMatch(result -> result.status() == Status.SUCCESS);
    }

    @Test
    void closingByHandForgetsATokenLimitThatNoCallCouldCorrect() {
        var fleet = new Fleet("", "models: m");
        String large = "{'input': '" + "word ".repeat(2_000) + "'}";
        fleet.rig.replying(FINE.stating(new RateLimits(null, new RateLimits.Bucket(500, 400, 60_000))), FINE);
        fleet.rig.result();
        for (int i = 0; i < 8; i++) {
            assertThat(fleet.rig.resultOf(large).status()).isEqualTo(Status.FAILED);
        }

        fleet.rig.send("m", new GateMessage.Switch("1", false));
        fleet.pass(1);

        assertThat(fleet.rig.resultOf(large).status()).isEqualTo(Status.SUCCESS);
    }
}
