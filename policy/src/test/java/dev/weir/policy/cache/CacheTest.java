package dev.weir.policy.cache;

import static dev.weir.policy.rig.Says.answer;
import static dev.weir.policy.rig.Says.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest {
    private static final String ASK = "{'input': 'hi'}";

    private static String config(String settings) {
        return "models: {m: {price: {input: 1, output: 1}}}\ntasks: {t: {models: m, rules: [\"output != 'bad'\"], %s}}"
                .formatted(settings);
    }

    private static Rig rig(String settings) {
        return new Rig(config(settings), 4).replying(answer("fine"));
    }

    @Test
    void anAnswerIsReusedAtNoCostUntilItsTimeIsUpAndThenLeavesNothing() {
        Rig rig = rig("cache: {ttl: 90m}");
        rig.resultOf(ASK);
        Result hit = rig.resultOf("{'input': 'hi', 'metadata': 1, 'priority': 'high'}");
        Result miss = rig.resultOf(ASK);

        assertThat(hit)
                .extracting(Result::status, Result::cached, Result::rawOutput, Result::model, Result::attempts)
                .containsExactly(Status.SUCCESS, true, "fine", "m", List.of());
        assertThat(hit.costUsd()).isZero();
        assertThat(miss.cached()).isFalse();
        rig.advance(Duration.ofHours(1));
        assertThat(rig.stored('s', 'c') + rig.stored('r', 'c')).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'input': 'hi', 'tenant_id': 'other'}",
                "{'input': 'Hi'}",
                "{'input': 'hi', 'requires_json': true}",
                "{'input': 'hi', 'tools': [{'type': 'function', 'function': {'name': 'f'}}]}"
            })
    void anotherTenantOrQuestionIsNeverAHit(String other) {
        Rig rig = rig("cache: {ttl: 24h}");
        rig.resultOf(ASK);

        assertThat(rig.resultOf(other).attempts()).isNotEmpty();
    }

    @Test
    void aChangedTaskStartsAfresh() {
        Rig rig = rig("cache: {ttl: 24h}");
        rig.resultOf(ASK);
        rig.restart(config("cache: {ttl: 24h}, system: Be brief."));

        assertThat(rig.resultOf(ASK).cached()).isFalse();
    }

    @Test
    void identicalRequestsInFlightShareOneCall() {
        Rig rig = rig("cache: {ttl: 1ms}").replying(answer("fine").after(3_000));
        IntStream.range(0, 300).forEach(copy -> rig.submit(ASK));
        rig.advance(Duration.ofSeconds(4));

        assertThat(rig.calls).hasSize(1);
        assertThat(rig.results).hasSize(300).allMatch(result -> "fine".equals(result.rawOutput()));
    }

    @Test
    void aLeaderThatFailsOrPausesHandsOverAndNothingUncheckedIsShared() {
        Rig rig = rig("cache: {ttl: 1h}, max_corrections: 0")
                .replying(failure(Outcome.BAD_REQUEST), answer("bad"), answer("fine"));
        IntStream.range(0, 5).forEach(copy -> rig.submit(ASK));
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .extracting(Result::status, Result::cached)
                .containsExactly(
                        tuple(Status.FAILED, false),
                        tuple(Status.TRIAGE, false),
                        tuple(Status.SUCCESS, false),
                        tuple(Status.SUCCESS, true),
                        tuple(Status.SUCCESS, true));
    }

    @Test
    void aFollowerKeepsItsOwnDeadline() {
        Rig rig = rig("cache: {ttl: 1h}")
                .replying(answer("fine").after(9_000))
                .submit(ASK)
                .advance(Duration.ofSeconds(1));
        rig.submit("{'input': 'hi', 'max_latency_ms': 1000}").advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .extracting(Result::failureReason)
                .containsExactly(FailureReason.DEADLINE_EXCEEDED, null);
    }

    @Test
    void followersOfAParkedLeaderWaitNoLongerThanMaxWait() {
        Rig rig = rig("cache: {ttl: 1h}, max_wait: 5m").replying(failure(Outcome.QUOTA));
        IntStream.range(0, 5).forEach(copy -> rig.submit(ASK));

        assertThat(rig.advance(Duration.ofMinutes(6)).results).hasSize(5);
    }

    @Test
    void aRiskyRequestHasACachedAnswerReviewed() {
        Rig rig = rig("cache: {ttl: 24h}");
        rig.resultOf(ASK);

        assertThat(rig.resultOf("{'input': 'hi', 'risk_level': 'high'}"))
                .extracting(Result::status, Result::rawOutput)
                .containsExactly(Status.TRIAGE, null);
    }

    @Test
    void aStaleAnswerComesBeforeTheStaticOutput() {
        Rig rig = rig("degrade: {cache_ttl: 90m, output: later}");
        rig.resultOf(ASK);
        rig.replying(failure(Outcome.PROVIDER_ERROR));

        assertThat(rig.resultOf(ASK))
                .extracting(Result::status, Result::cached, Result::rawOutput)
                .containsExactly(Status.DEGRADED, true, "fine");
        assertThat(rig.resultOf(ASK))
                .extracting(Result::status, Result::cached, Result::rawOutput)
                .containsExactly(Status.DEGRADED, false, "later");
    }
}
