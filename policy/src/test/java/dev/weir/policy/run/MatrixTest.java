package dev.weir.policy.run;

import static dev.weir.policy.rig.Rig.story;
import static dev.weir.policy.rig.Says.answer;
import static dev.weir.policy.rig.Says.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MatrixTest {
    private static final Says FINE = answer("fine");

    private static Rig rig(String settings) {
        return new Rig("""
                models:
                  big: {price: {input: 2, output: 10}}
                  small: {price: {input: 1, output: 2}}
                tasks:
                  t: {models: [big, small], %s}
                """.formatted(settings));
    }

    private static Rig failingOnBig(String settings, Says reply) {
        return rig(settings).replying(call -> call.model().equals("big") ? reply : FINE);
    }

    @Test
    void aSuccessIsOneCallAndLeavesOnlyItsId() {
        Rig rig = rig("").replying(FINE);
        Result result = rig.resultOf("{'request_id': 'a', 'input': 'hi', 'metadata': {'n': 1.50}}");

        assertThat(result.status()).isEqualTo(Status.SUCCESS);
        assertThat(result.rawOutput()).isEqualTo("fine");
        assertThat(result.metadata().text()).isEqualTo("{\"n\":1.50}");
        assertThat(result.costUsd()).isEqualByComparingTo("0.0007");
        assertThat(rig.events)
                .filteredOn(event -> event.requestId() != null)
                .extracting(Event::type)
                .containsExactly(Event.Type.ACCEPTED, Event.Type.DISPATCHED, Event.Type.ATTEMPTED, Event.Type.FINISHED);
        assertThat(rig.stored('r', 'r')).isZero();
        assertThat(rig.stored('s', 'r')).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"PROVIDER_ERROR", "TIMEOUT"})
    void transientFaultsBackOffAndThenFallBack(Outcome fault) {
        Rig rig = failingOnBig("", failure(fault));
        Result result = rig.result();

        String label = fault.label();
        assertThat(story(result))
                .containsExactly(
                        "call big " + label, "retry big " + label, "retry big " + label, "fallback small success");
        assertThat(rig.calls.get(1).at() - rig.calls.getFirst().at()).isBetween(1_400L, 2_800L);
        assertThat(rig.calls.get(2).at() - rig.calls.get(1).at()).isBetween(2_800L, 5_400L);
        assertThat(result)
                .extracting(Result::model, Result::primaryModel, Result::fallbackUsed, Result::fallbackDepth)
                .containsExactly("small", "big", true, 1);
        assertThat(rig.hops).containsSubsequence(Turn.Hop.RETRY, Turn.Hop.RETRY, Turn.Hop.FALLBACK);
    }

    @ParameterizedTest
    @CsvSource({
        "EMPTY_ANSWER, 2",
        "UNKNOWN_FAILURE, 2",
        "CONTEXT_OVERFLOW, 1",
        "MODEL_UNAVAILABLE, 1",
        "QUOTA, 1",
        "TOO_LARGE, 1",
        "RATE_LIMIT, 10"
    })
    void theNextStageFollowsAfterAsManyCallsAsTheMatrixSays(Outcome outcome, int calls) {
        Result result = failingOnBig("", failure(outcome)).result();

        assertThat(story(result)).hasSize(calls + 1).last().isEqualTo("fallback small success");
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTH", "BAD_REQUEST"})
    void aFaultOfTheRequestGoesToTheDlqAtOnceWithItsBytes(Outcome outcome) {
        Rig rig = failingOnBig("degrade: {message: later}", failure(outcome));
        Result result = rig.resultOf("{'input':  'hi'}");

        assertThat(result.failureReason()).isEqualTo(FailureReason.of(outcome));
        assertThat(rig.calls).hasSize(1);
        assertThat(rig.deadLetters).singleElement().satisfies(letter -> {
            assertThat(letter.result()).isEqualTo(result);
            assertThat(letter.original().valueBase64()).asString(UTF_8).isEqualTo("{\"input\":  \"hi\"}");
        });
    }

    @Test
    void aRefusalGoesToTriageAndToNoOtherModel() {
        Rig rig = failingOnBig("", failure(Outcome.SAFETY_REFUSAL));
        Result result = rig.result();

        assertThat(result)
                .extracting(Result::status, Result::isFinal, Result::humanReviewRequired)
                .containsExactly(Status.TRIAGE, false, true);
        assertThat(rig.calls).hasSize(1);
        assertThat(rig.cases)
                .singleElement()
                .extracting(open -> open.result().caseId())
                .isEqualTo(result.caseId());
    }

    @Test
    void aStatedWaitIsKeptEvenPastMaxDelay() {
        Rig rig = rig("").replying(failure(Outcome.RATE_LIMIT, 90_000), FINE);

        assertThat(story(rig.result())).containsExactly("call big rate_limit", "retry big success");
        assertThat(rig.calls.get(1).at() - rig.calls.getFirst().at()).isBetween(90_000L, 92_000L);
    }

    @Test
    void aWaitThatWouldMissTheDeadlineMovesOnAtOnce() {
        Result result = failingOnBig("max_latency_ms: 30000", failure(Outcome.RATE_LIMIT, 60_000))
                .result();

        assertThat(story(result)).containsExactly("call big rate_limit", "fallback small success");
        assertThat(result.latencyMs()).isLessThan(1_000);
    }

    @Test
    void theCallersDeadlineCutsAHangingCallShort() {
        Result result = rig("max_latency_ms: 30000")
                .replying(Says.nothing())
                .resultOf("{'input': 'hi', 'max_latency_ms': 5000}");

        assertThat(result.failureReason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);
        assertThat(result.latencyMs()).isBetween(5_000L, 5_100L);
    }

    @Test
    void aRequestCannotLoosenItsTasksDeadline() {
        Result result = rig("max_latency_ms: 3000")
                .replying(Says.nothing())
                .resultOf("{'input': 'hi', 'max_latency_ms': 50000}");

        assertThat(result.latencyMs()).isBetween(3_000L, 3_300L);
    }

    @Test
    void whenEveryQuotaIsUsedUpARequestWaitsAtNoCostInAttempts() {
        Rig rig = rig("retry: {max_attempts: 1}");
        rig.replying(call -> call.at() < Rig.START + 600_000 ? failure(Outcome.QUOTA) : FINE);

        assertThat(rig.result().status()).isEqualTo(Status.SUCCESS);
        assertThat(rig.calls).hasSizeBetween(10, 45);
    }

    @Test
    void aRequestWaitsNoLongerThanMaxWait() {
        Result result = rig("max_wait: 5m").replying(failure(Outcome.QUOTA)).result();

        assertThat(result.failureReason()).isEqualTo(FailureReason.QUOTA);
        assertThat(result.latencyMs()).isBetween(300_000L, 301_000L);
    }

    @Test
    void aTaskThatWouldRatherWaitKeepsItsFirstStageThroughRateLimits() {
        Rig rig = rig("on_unavailable: wait, retry: {max_rate_limited: 2}");
        rig.replying(call -> rig.calls.size() < 6 ? failure(Outcome.RATE_LIMIT, 1_000) : FINE);

        assertThat(rig.result().model()).isEqualTo("big");
        assertThat(rig.calls).extracting(Sent::model).containsOnly("big");
    }

    @Test
    void anExhaustedChainDegradesIfTheTaskCanAndElseFails() {
        Result degraded = rig("degrade: {output: {a: 1}, message: Later.}")
                .replying(failure(Outcome.PROVIDER_ERROR))
                .result();
        Result failed = rig("").replying(failure(Outcome.PROVIDER_ERROR)).result();

        assertThat(degraded)
                .extracting(Result::status, Result::parsedOutput, Result::message)
                .containsExactly(Status.DEGRADED, new JsonText("{\"a\":1}"), "Later.");
        assertThat(failed)
                .extracting(Result::status, Result::failureReason)
                .containsExactly(Status.FAILED, FailureReason.PROVIDER_ERROR);
        assertThat(failed.attempts()).hasSize(6);
    }

    @ParameterizedTest
    @CsvSource({
        "fallback, SUCCESS, 2",
        "retry, SUCCESS, 4",
        "triage, TRIAGE, 1",
        "degrade, DEGRADED, 1",
        "dlq, FAILED, 1"
    })
    void onOutcomeChangesTheReaction(String choice, Status status, int calls) {
        Result result = failingOnBig(
                        "degrade: {message: Later.}, on_outcome: {auth: " + choice + "}", failure(Outcome.AUTH))
                .result();

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.attempts()).hasSize(calls);
    }

    @Test
    void aTruncatedAnswerGetsOneRetryWithTwiceTheRoomAndIsNeverCompleted() {
        Rig rig = rig("max_output_tokens: 100").replying(Says.truncated("The tenant may"));
        Result result = rig.result();

        assertThat(rig.calls).extracting(call -> call.job().maxOutputTokens()).containsExactly(100, 200);
        assertThat(result)
                .extracting(Result::status, Result::failureReason, Result::rawOutput)
                .containsExactly(Status.TRIAGE, FailureReason.TRUNCATED, null);
    }

    @Test
    void aDoubledCapThatTheModelRefusesEndsInTriage() {
        Result result = rig("").replying(Says.truncated("The"), failure(Outcome.BAD_REQUEST))
                .result();

        assertThat(result)
                .extracting(Result::status, Result::failureReason)
                .containsExactly(Status.TRIAGE, FailureReason.TRUNCATED);
    }

    @Test
    void aRefusedNativeSchemaGoesIntoThePromptOnce() {
        Rig rig = rig("schema: {type: object}").replying(Says.schemaRefused());

        assertThat(rig.result().failureReason()).isEqualTo(FailureReason.BAD_REQUEST);
        assertThat(rig.calls).extracting(call -> call.job().schemaInPrompt()).containsExactly(false, true);
    }

    @Test
    void aRiskyRequestHasALaterStagesAnswerReviewed() {
        Result result =
                failingOnBig("", failure(Outcome.CONTEXT_OVERFLOW)).resultOf("{'input': 'hi', 'risk_level': 'high'}");

        assertThat(result)
                .extracting(Result::status, Result::failureReason, Result::rawOutput)
                .containsExactly(Status.TRIAGE, FailureReason.REVIEW_REQUIRED, null);
    }

    @Test
    void modelProfileStartsFurtherDownTheChain() {
        Result result =
                rig("").replying(FINE).resultOf("{'input': 'hi', 'model_profile': 'small', 'risk_level': 'high'}");

        assertThat(story(result)).containsExactly("call small success");
        assertThat(result.status()).isEqualTo(Status.SUCCESS);
    }

    @Test
    void aCostCapLowersTheOutputCapAndSkipsAStageThatCannotFit() {
        Rig roomy = rig("max_cost_usd: 0.002").replying(FINE);
        roomy.result();
        Rig tight = rig("max_cost_usd: 0.0005").replying(FINE);
        Result none = rig("").replying(FINE).resultOf("{'input': 'hi', 'max_cost_usd': 0.00001}");

        assertThat(roomy.calls.getFirst().job().maxOutputTokens()).isBetween(150, 199);
        assertThat(story(tight.result())).containsExactly("fallback small success");
        assertThat(none.failureReason()).isEqualTo(FailureReason.BUDGET_EXCEEDED);
        assertThat(none.attempts()).isEmpty();
    }

    @Test
    void withNoPriceTheCostIsNull() {
        Result result = new Rig("models: {m: {}}\ntasks: {t: {models: m}}")
                .replying(FINE)
                .result();

        assertThat(result.costUsd()).isNull();
        assertThat(result.tokensIn()).isEqualTo(100);
    }

    @Test
    void aWaitingRequestSurvivesARenamedModelAndEndsIfItsTaskIsGone() {
        Rig rig = new Rig("models: {old: {}}\ntasks: {kept: {models: old}, dropped: {models: old}}")
                .replying(failure(Outcome.PROVIDER_ERROR));
        rig.submit("{'request_id': 'k', 'task_type': 'kept', 'input': 'hi'}")
                .submit("{'request_id': 'd', 'task_type': 'dropped', 'input': 'hi'}");
        rig.advance(Duration.ofSeconds(1)).replying(FINE).restart("models: {new: {}}\ntasks: {kept: {models: new}}");
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .extracting(Result::requestId, Result::status, Result::failureReason)
                .containsExactlyInAnyOrder(
                        tuple("k", Status.SUCCESS, null), tuple("d", Status.FAILED, FailureReason.UNKNOWN_TASK));
    }
}
