package dev.weir.policy.agent;

import static dev.weir.policy.agent.Agents.actions;
import static dev.weir.policy.agent.Agents.decide;
import static dev.weir.policy.agent.Agents.lastCall;
import static dev.weir.policy.agent.Agents.plan;
import static dev.weir.policy.agent.Agents.replay;
import static dev.weir.policy.agent.Agents.rig;
import static dev.weir.policy.agent.Agents.used;
import static dev.weir.policy.rig.Says.failure;
import static dev.weir.policy.rig.Says.toolCall;
import static dev.weir.policy.rig.Says.toolCalls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.ToolAction;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Does;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SideEffectsTest {
    @Test
    void anIdempotentToolIsRetriedWithOneKeyAndNeverHandedToItsFallbackOnceItMayHaveActed() {
        Rig rig = rig("").replying(plan(toolCall("ticket", "{}")));
        rig.using(use -> rig.uses.size() == 1 ? Does.die() : Does.notConnect());

        Result result = rig.result();

        assertThat(result.status()).isEqualTo(Result.Status.TRIAGE);
        assertThat(actions(result)).containsExactly("ticket unknown");
        assertThat(rig.uses)
                .hasSize(3)
                .extracting(use -> use.callee() + use.call().idempotencyKey())
                .containsOnly("ticket" + result.actions().getFirst().idempotencyKey());
    }

    @Test
    void aToolThatNeverGotTheCallIsRetriedWhateverItIs() {
        Rig rig = rig("").replying(plan(toolCall("pay", "{}")));
        rig.using(use -> rig.uses.size() == 1 ? Does.notConnect() : Does.give("1"));

        assertThat(actions(rig.result())).containsExactly("pay ok");
    }

    @ParameterizedTest
    @CsvSource({"APPROVE, 1, pay ok, receipt 7", "REJECT, 1, pay unknown, receipt 7", "RETRY, 2, pay ok, fine"})
    void aPersonDecidesAnUnknownOutcome(RunMessage.Action action, int calls, String listed, String told) {
        Rig rig = rig("").replying(plan(toolCall("pay", "{}")));
        rig.using(use -> rig.uses.size() == 1 ? Does.die() : Does.give("\"fine\""));
        assertThat(rig.result().failureReason()).isEqualTo(FailureReason.LOST);

        Result result = decide(rig, action, "receipt 7", null);

        assertThat(result).returns(Result.Status.SUCCESS, Result::status).returns("reviewer", Result::decidedBy);
        assertThat(actions(result)).containsExactly(listed);
        assertThat(result.actions().getFirst().approvedBy())
                .isEqualTo(action == RunMessage.Action.REJECT ? null : "reviewer");
        assertThat(rig.uses)
                .hasSize(calls)
                .extracting(use -> use.call().idempotencyKey())
                .containsOnly(rig.cases.getFirst().proposedCall().idempotencyKey());
        assertThat(lastCall(rig).text()).contains(told);
    }

    @Test
    void aPlannerCannotRepeatWhatAPersonChoseNotTo() {
        Rig rig = rig("").replying(plan(toolCall("pay", "{}"), toolCall("pay", "{}")))
                .using(use -> Does.timeOut());
        rig.result();

        assertThat(decide(rig, RunMessage.Action.REJECT, "leave it", null).failureReason())
                .isEqualTo(FailureReason.APPROVAL_REQUIRED);
        assertThat(rig.uses).hasSize(1);
    }

    @Test
    void theSideEffectThatWasJustHadIsNotRepeatedThoughAnEarlierOneMayBe() {
        String on = "{\"on\":true}";
        String off = "{\"on\":false}";
        Rig rig = rig("").replying(plan(
                toolCall("pay", on), toolCall("pay", "{ \"on\": true }"), toolCall("pay", off), toolCall("pay", on)));

        rig.result();

        assertThat(used(rig)).containsExactly("pay " + on, "pay " + off, "pay " + on);
        assertThat(lastCall(rig).text()).contains("already_done");
    }

    @Test
    void replaysGoOnFromTheFinishedStepsWithTheFirstExecutionsKeys() {
        Function<Sent, Says> plan = plan(toolCall("pay", "{}"), toolCall("ticket", "{}"));
        Rig rig = rig("");
        rig.replying(call -> call.job().briefing().steps().size() > rig.deadLetters.size()
                ? failure(Outcome.AUTH)
                : plan.apply(call));

        Result first = rig.result();
        Result second = replay(rig);
        Result third = replay(rig);

        assertThat(actions(first)).containsExactly("pay ok");
        assertThat(second.status()).isEqualTo(Result.Status.FAILED);
        assertThat(third.status()).isEqualTo(Result.Status.SUCCESS);
        assertThat(used(rig)).containsExactly("pay {}", "ticket {}");
        assertThat(third.actions())
                .extracting(ToolAction::idempotencyKey)
                .isEqualTo(rig.uses.stream()
                        .map(use -> use.call().idempotencyKey())
                        .toList());
        assertThat(rig.stored('r', 'r')).isZero();
    }

    @Test
    void aReplayMakesTheCallThatTheCapKeptFromRunning() {
        Rig rig = rig("max_cost_usd: 0.015, max_output_tokens: 100")
                .replying(plan(toolCalls("pay", "{\"n\":1}", "pay", "{\"n\":2}")));
        assertThat(actions(rig.result())).containsExactly("pay ok");

        assertThat(replay(rig).status()).isEqualTo(Result.Status.SUCCESS);
        assertThat(used(rig)).containsExactly("pay {\"n\":1}", "pay {\"n\":2}");
    }

    @Test
    void aReplayDoesNotRepeatACallThatWasRefusedAsTimeRanOut() {
        Rig rig = rig("max_latency_ms: 2000")
                .replying(plan(toolCall("pay", "{}")))
                .using(use -> Does.refuse("no").after(3_000));
        assertThat(rig.result().failureReason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);

        assertThat(actions(replay(rig))).containsExactly("pay error");
        assertThat(rig.uses).hasSize(1);
    }

    @Test
    void aCancellationWaitsForTheCallThatIsOutAndListsIt() {
        Rig rig = rig("").replying(plan(toolCalls("pay", "{}", "ticket", "{}")))
                .using(use -> Does.give("1").after(10_000));
        rig.at(
                Duration.ofSeconds(5),
                () -> rig.send("a", new RunMessage.Command("c", RunMessage.Action.CANCEL, "me", null, null)));

        Result result = rig.result();

        assertThat(result.failureReason()).isEqualTo(FailureReason.CANCELLED);
        assertThat(actions(result)).containsExactly("pay ok");
        assertThat(rig.uses).hasSize(1);
    }

    @Test
    void anAnswerThatFollowedASideEffectIsNotCached() {
        Rig rig = rig("cache: {ttl: 1d}").replying(plan(toolCall("pay", "{}")));

        rig.resultOf("{'input': 'pay'}");

        assertThat(rig.resultOf("{'input': 'pay'}").cached()).isFalse();
        assertThat(rig.uses).hasSize(2);
    }

    @Test
    void aWholeStepThatIsAskedForAgainRepeatsNoneOfItsSideEffects() {
        Says both = toolCalls("ticket", "{}", "pay", "{}");
        Rig rig = rig("").replying(plan(both, both));

        rig.result();

        assertThat(used(rig)).containsExactly("ticket {}", "pay {}");
    }

    @Test
    void aRefusalAfterAPersonsRetryLeavesTheOutcomeUnknown() {
        Rig rig = rig("").replying(plan(toolCall("pay", "{}")));
        rig.using(use -> rig.uses.size() == 1 ? Does.timeOut() : Does.refuse("in progress"))
                .result();

        Result result = decide(rig, RunMessage.Action.RETRY, null, null);

        assertThat(result.status()).isEqualTo(Result.Status.TRIAGE);
        assertThat(actions(result)).containsExactly("pay unknown");
    }

    @Test
    void aRunThatIsSetAsideAfterASideEffectCanBeReplayed() {
        Rig rig = rig("").replying(plan(toolCall("pay", "{}"), toolCall("email", Agents.EMAIL)));
        rig.result();
        decide(rig, RunMessage.Action.CANCEL, RunMessage.Command.TO_BE_RESUMED, null);

        assertThat(replay(rig).failureReason()).isEqualTo(FailureReason.APPROVAL_REQUIRED);
        assertThat(used(rig)).containsExactly("pay {}");
    }

    @Test
    void aRunThatStopsWithACallUnmadeGetsNoStaleAnswer() {
        Rig rig = rig("degrade: {cache_ttl: 1d}, max_cost_usd: 0.005, max_output_tokens: 100")
                .replying(Says.answer("old"), toolCall("pay", "{}"));
        rig.resultOf("{'input': 'hi'}");

        assertThat(rig.resultOf("{'input': 'hi', 'risk_level': 'high'}"))
                .returns(Result.Status.DEGRADED, Result::status)
                .returns(false, Result::cached);
    }
}
