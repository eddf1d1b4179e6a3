package dev.weir.policy.gate;

import static dev.weir.policy.gate.Fleet.FINE;
import static dev.weir.policy.gate.Fleet.second;
import static dev.weir.policy.rig.Says.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.SlidingLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @ParameterizedTest
    @ValueSource(strings = {"", "limits: {requests_per_minute: 30000, tokens_per_minute: 30000000, concurrency: 500}"})
    void aHealthyModelsCallsDoNotWaitForTheGate(String limits) {
        var fleet = new Fleet(limits, "models: m");
        fleet.rig.replying(FINE);
        fleet.stream(100, 20);
        fleet.pass(21);

        long direct = 3 * Rig.HOP_MS + FINE.latencyMs();
        assertThat(fleet.rig.results.subList(1_000, 2_000)).allMatch(result -> result.latencyMs() == direct);
    }

    @ParameterizedTest
    @CsvSource({
        "requests_per_minute, 1200, 1",
        "requests_per_minute, 30, 1",
        "tokens_per_minute, 180000, 150",
        "tokens_per_minute, 900000, 3000"
    })
    void aConfiguredLimitIsUsedAndKept(String key, long perMinute, long each) {
        var fleet = new Fleet("limits: {" + key + ": " + perMinute + "}", "models: m");
        var limit = new SlidingLimit(perMinute, MINUTE);
        fleet.rig.replying(call -> limit.admit(
                call.at(), each, false, FINE.using(new Usage(each, 0, 0)).after(2_000)));
        fleet.submit((int) (4 * perMinute / each), "");
        fleet.pass(182);

        assertThat(fleet.attempts(Outcome.SUCCESS) * each).isGreaterThanOrEqualTo((long) (0.95 * 3 * perMinute));
        assertThat(fleet.shareRateLimited()).isLessThan(0.005);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 40})
    void concurrencyHoldsAcrossPartitions(int most) {
        var fleet = new Fleet("limits: {concurrency: " + most + "}", "models: m");
        fleet.rig.replying(FINE.after(2_000));
        fleet.submit(10 * most, "");
        fleet.pass(26);

        assertThat(fleet.rig.calls.stream()
                        .mapToInt(call ->
                                fleet.calls("m", second(call), second(call) + 2).size())
                        .max())
                .hasValue(most);
        assertThat(fleet.rig.results).hasSize(10 * most);
    }

    @ParameterizedTest
    @CsvSource({"20, false", "20, true", "100, false", "100, true"})
    void anUnknownLimitIsFollowedAsItHalvesAndDoubles(int perSecond, boolean headers) {
        var fleet = new Fleet("", "models: m");
        var limit = new SlidingLimit(perSecond, SECOND);
        fleet.rig.replying(call -> limit.admit(call.at(), 1, headers, FINE));
        fleet.submit(160 * perSecond, "");
        for (int rate : List.of(perSecond, perSecond / 2, perSecond)) {
            limit.set(rate);
            int before = fleet.rig.results.size();
            fleet.pass(60);
            assertThat(fleet.rig.results.size() - before)
                    .as("at %d a second", rate)
                    .isGreaterThan((int) (0.85 * 60 * rate));
        }

        assertThat(fleet.shareRateLimited()).isLessThan(0.03);
        assertThat(fleet.rig.deadLetters).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"150, true", "170, false"})
    void slowCommitsDoNotBunchCallsPastALimit(int commitMs, boolean headers) {
        var fleet = new Fleet("", "models: m");
        var limit = new SlidingLimit(40, SECOND);
        fleet.rig.replying(call -> limit.admit(call.at(), 1, headers, FINE)).commitEvery(Duration.ofMillis(commitMs));
        fleet.submit(2_500, "");
        fleet.pass(60);

        assertThat(fleet.rig.results.size()).isGreaterThan((int) (0.9 * 60 * 40));
        assertThat(fleet.shareRateLimited()).isLessThan(0.03);
    }

    @ParameterizedTest
    @CsvSource({"120, true, 0.03", "1200, true, 0.03", "1200, false, 0.12"})
    void anUnknownLimitPerMinuteIsFound(int perMinute, boolean headers, double mostRefused) {
        var fleet = new Fleet("", "models: m");
        var limit = new SlidingLimit(perMinute, MINUTE);
        fleet.rig.replying(call -> limit.admit(call.at(), 1, headers, FINE.after(1_000)));
        fleet.submit(6 * perMinute, "");
        fleet.pass(300);

        assertThat(fleet.rig.results.size()).isGreaterThan((int) (0.85 * 5 * perMinute));
        assertThat(fleet.shareRateLimited()).isLessThan(mostRefused);
        assertThat(fleet.rig.deadLetters).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"64, 3", "64, 5", "64, 10", "64, 50", "5000, 50", "5000, 300"})
    void parkedRequestsCauseNoSecondOutage(int parked, int perSecond) {
        var fleet = new Fleet("", "models: m");
        var limit = new SlidingLimit(perSecond, SECOND);
        fleet.rig.replying(
                call -> second(call) < 10 ? failure(Outcome.PROVIDER_ERROR) : limit.admit(call.at(), 1, false, FINE));
        fleet.submit(parked, "");
        fleet.pass(55 + 1.2 * parked / perSecond);

        assertThat(fleet.rig.results).hasSize(parked);
        assertThat((double) fleet.attempts(Outcome.RATE_LIMIT)
                        / fleet.calls("m", 10, 1_000).size())
                .isLessThan(0.02);
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "10, 0", "10, 1000", "5, 2000"})
    void scatteredRefusalsThatNoRateAvoidsDoNotThrottleTheModel(int percent, long waitMs) {
        var random = new Random(1);
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(call -> random.nextInt(100) < percent ? failure(Outcome.RATE_LIMIT, waitMs) : FINE);
        fleet.submit(10_000, "");
        fleet.pass(90);

        assertThat(fleet.rig.results).hasSize(10_000);
    }

    @Test
    void aStatedWaitPausesEveryoneAndThoseWithADeadlineMoveOn() {
        var fleet = new Fleet("", "models: [m, other]");
        fleet.rig.replying(failure(Outcome.RATE_LIMIT, 60_000), FINE);
        fleet.submit(1, "");
        fleet.pass(1);
        fleet.submit(3, "");
        fleet.submit(3, ", 'max_latency_ms': 5000");
        fleet.pass(90);

        assertThat(fleet.calls("m", 1, 60)).isEmpty();
        assertThat(fleet.rig.results)
                .extracting(Result::model)
                .containsExactly("other", "other", "other", "m", "m", "m", "m");
    }

    @Test
    void aFewRequestsPassAnotherTenantsBacklog() {
        var fleet = new Fleet("limits: {requests_per_minute: 1200}", "models: m");
        fleet.rig.replying(FINE);
        fleet.submit(5_000, ", 'tenant_id': 'bulk'");
        fleet.pass(10);
        fleet.submit(10, ", 'tenant_id': 'few'");
        fleet.pass(1.5);

        assertThat(fleet.rig.results)
                .filteredOn(result -> result.tenantId().equals("few"))
                .hasSize(10);
    }

    @Test
    void tenantsShareEquallyAndPrioritiesInOrderWithNoneStarved() {
        var fleet = new Fleet("limits: {requests_per_minute: 6000}", "models: m");
        fleet.rig.replying(FINE);
        fleet.submit(3_000, ", 'tenant_id': 'a', 'metadata': 'a'");
        fleet.submit(1_000, ", 'tenant_id': 'b', 'metadata': 'b'");
        fleet.submit(500, ", 'priority': 'low', 'metadata': 'low'");
        fleet.submit(200, ", 'priority': 'high', 'metadata': 'high'");
        fleet.pass(15);

        Map<String, Long> served = fleet.rig.results.stream()
                .collect(
                        Collectors.groupingBy(result -> result.metadata().tree().asText(), Collectors.counting()));
        assertThat(served.get("high")).isEqualTo(200);
        assertThat(served.get("a")).isBetween(served.get("b") - 10, served.get("b") + 10);
        assertThat(served.get("low")).isBetween(10L, 60L);
    }

    @Test
    void aRequestThatCanNeverFitTheTokenLimitMovesOnAtOnce() {
        var fleet = new Fleet("limits: {tokens_per_minute: 1000}", "models: [m, other]");
        Result result = fleet.rig.replying(FINE).resultOf("{'input': '" + "word ".repeat(2_000) + "'}");

        assertThat(Rig.story(result)).containsExactly("fallback other success");
        assertThat(result.latencyMs()).isLessThan(1_000);
    }

    @Test
    void aStrayResetHeaderIsForgotten() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(
                FINE.stating(new RateLimits(new RateLimits.Bucket(20, 19, 80_000), null)),
                FINE.stating(new RateLimits(new RateLimits.Bucket(20, 19, 900), null)));
        fleet.submit(500, "");
        fleet.pass(240);

        assertThat(fleet.rig.results).hasSize(500);
    }

    @Test
    void leasesThatComeLateCauseNoBurst() {
        var fleet = new Fleet("limits: {requests_per_minute: 1200}", "models: m");
        fleet.rig.replying(FINE);
        fleet.submit(500, "");
        fleet.pass(5);
        fleet.rig.stallGate(Duration.ofSeconds(5));
        fleet.pass(10);

        assertThat(fleet.calls("m", 10, 11)).hasSizeLessThan(45);
        assertThat(fleet.calls("m", 12, 15)).hasSizeBetween(57, 60);
    }

    @Test
    void aLaggingPipelineIsNotFloodedWithCallsToAModelThatHasNotAnswered() {
        var fleet = new Fleet("circuit: {failures: 100000}", "models: m, retry: {base_delay: 1m}");
        fleet.rig.replying(failure(Outcome.PROVIDER_ERROR)).commitEvery(Duration.ofMillis(400));
        fleet.submit(1_000, "");
        fleet.pass(4);

        // At the first rate of 40 a second, these three seconds would have 120.
        assertThat(fleet.calls("m", 1, 4)).hasSizeBetween(10, 60);
    }

    @Test
    void slowCommitsNeitherWasteALimitNorAddToTheTalkOfDesksAndGate() {
        var fleet = new Fleet("limits: {requests_per_minute: 1200}", "models: m");
        fleet.rig.replying(FINE).commitEvery(Duration.ofMillis(400));
        fleet.submit(1_000, "");
        fleet.pass(10);
        fleet.rig.hops.clear();
        fleet.pass(20);

        assertThat(fleet.calls("m", 10, 30)).hasSizeBetween(380, 400);
        // Each of the four desks reports once in each of the 50 commits, and gets a lease or two.
        assertThat(fleet.rig.hops).filteredOn(Turn.Hop.GATE::equals).hasSizeLessThanOrEqualTo(4 * 50 * 3);
    }

    @Test
    void aConfiguredRateIsSoonBackAfterAWallOfRefusals() {
        var fleet = new Fleet("limits: {requests_per_minute: 1200}", "models: m");
        fleet.rig.replying(call -> second(call) > 10 && second(call) < 14 ? failure(Outcome.RATE_LIMIT) : FINE);
        fleet.submit(1_000, "");
        fleet.pass(30);

        assertThat(fleet.calls("m", 25, 30)).hasSizeGreaterThan(95);
    }

    @Test
    void anIdleGateSendsNothing() {
        var fleet = new Fleet("", "models: m");
        fleet.rig.replying(FINE).result();
        fleet.rig.hops.clear();
        fleet.pass(3_600);

        assertThat(fleet.rig.hops).isEmpty();
    }
}
