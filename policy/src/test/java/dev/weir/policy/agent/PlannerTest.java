package dev.weir.policy.agent;

import static dev.weir.policy.agent.Agents.EMAIL;
import static dev.weir.policy.agent.Agents.SEARCH;
import static dev.weir.policy.agent.Agents.actions;
import static dev.weir.policy.agent.Agents.config;
import static dev.weir.policy.agent.Agents.decide;
import static dev.weir.policy.agent.Agents.lastCall;
import static dev.weir.policy.agent.Agents.plan;
import static dev.weir.policy.agent.Agents.replay;
import static dev.weir.policy.agent.Agents.rig;
import static dev.weir.policy.agent.Agents.used;
import static dev.weir.policy.rig.Says.answer;
import static dev.weir.policy.rig.Says.failure;
import static dev.weir.policy.rig.Says.toolCall;
import static dev.weir.policy.rig.Says.toolCalls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Does;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    @Test
    void eachStepIsAnAttemptAndTheResultsReachThePlanner() {
        Rig rig = rig("max_calls: 1").replying(plan(toolCall("search", SEARCH), toolCall("ticket", "{}")));

        Result result = rig.result();

        assertThat(Rig.story(result))
                .containsExactly(
                        "call a success",
                        "tool search success",
                        "call a success",
                        "tool ticket success",
                        "call a success");
        assertThat(result)
                .returns("done", Result::rawOutput)
                .returns("a", Result::model)
                .returns(null, Result::toolCalls);
        assertThat(actions(result)).containsExactly("search ok", "ticket ok");
        assertThat(lastCall(rig).parts(Part.ToolResult.class))
                .hasSize(2)
                .allMatch(part -> part.content().contains("fine") && !part.isError())
                .extracting(Part.ToolResult::callId)
                .doesNotHaveDuplicates();
        assertThat(rig.stored('r', 'r')).isZero();
    }

    @Test
    void readsRunSideBySideAndASideEffectRunsAloneInItsPlace() {
        List<Long> starts = new ArrayList<>();
        Rig rig = rig("").replying(plan(
                toolCalls("search", SEARCH, "search", "{\"q\":\"b\"}", "ticket", "{}", "search", "{\"q\":\"c\"}")));
        rig.using(use -> {
            starts.add((rig.now() - Rig.START) / 10_000);
            return Does.give("1").after(10_000);
        });

        rig.result();

        assertThat(starts).containsExactly(0L, 0L, 1L, 2L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            mirror; {}; There is no tool named
            no such/name; {}; There is no tool named
            search; {"q": 1}; $.q
            search; {"q": ; Arguments of search
            email; {"to": "Example Mill"}; to must be an address
            """)
    void nothingOfABadTurnRunsAndTheThirdStrikeGoesToTriage(String tool, String arguments, String error) {
        Rig rig = rig("").replying(toolCalls("ticket", "{}", tool, arguments));

        Result result = rig.result();

        assertThat(result)
                .returns(Result.Status.TRIAGE, Result::status)
                .returns(FailureReason.INVALID_TOOL_CALL, Result::failureReason);
        assertThat(rig.calls).hasSize(3);
        assertThat(lastCall(rig).text()).contains(error);
        assertThat(rig.uses).isEmpty();
    }

    @Test
    void aReviewerMendsTheArgumentsOfAThirdStrike() {
        Rig rig = rig("").replying(plan(toolCall("email", "{\"to\": \"Example Mill\"}")));
        rig.result();

        assertThat(decide(rig, RunMessage.Action.APPROVE, null, null).isFinal()).isFalse();
        assertThat(decide(rig, RunMessage.Action.APPROVE, null, EMAIL).status()).isEqualTo(Result.Status.SUCCESS);
        assertThat(used(rig)).containsExactly("email " + EMAIL);
    }

    @Test
    void aFallbackInMidRunRepeatsNoToolAndGetsNoneOfTheFirstModelsOpaqueFields() {
        Function<Sent, Says> plan = plan(
                toolCall("pay", "{}").thinking("[1]"),
                toolCall("search", SEARCH).thinking("[2]"),
                toolCall("ticket", "{}"));
        Rig rig = rig("").replying(call ->
                call.model().equals("a") && !call.job().briefing().steps().isEmpty()
                        ? failure(Outcome.PROVIDER_ERROR)
                        : plan.apply(call));

        Result result = rig.result();

        assertThat(result).returns("b", Result::model).returns(1, Result::fallbackDepth);
        assertThat(used(rig)).hasSize(3);
        assertThat(rig.calls).extracting(Sent::model).containsExactly("a", "a", "a", "a", "b", "b", "b");
        assertThat(rig.calls.get(1).parts(Part.Reasoning.class))
                .containsExactly(new Part.Reasoning(new JsonText("[1]")));
        assertThat(lastCall(rig).parts(Part.Reasoning.class)).containsExactly(new Part.Reasoning(new JsonText("[2]")));
        assertThat(lastCall(rig).parts(Part.ToolCall.class).getFirst().signature())
                .isEqualTo(Part.ToolCall.FOREIGN);
    }

    @Test
    void aModelWithNoToolsPlansInJson() {
        Rig rig = rig("models: planless, schema: {required: [total]}")
                .replying(
                        answer("Let me look."),
                        answer("```json\n{\"action\": \"call_tool\", \"tool\": \"search\", \"arguments\": " + SEARCH
                                + "}\n```"),
                        answer("{\"action\": \"final_answer\", \"answer\": {\"total\": 1.50}}"));

        Result result = rig.result();

        assertThat(result.parsedOutput()).hasToString("{\"total\":1.50}");
        assertThat(used(rig)).containsExactly("search " + SEARCH);
        assertThat(lastCall(rig).conversation().tools()).isEmpty();
        assertThat(lastCall(rig).conversation().system()).contains("Finds.", "total");
        assertThat(lastCall(rig).text()).contains("call_tool", "fine");
    }

    @Test
    void theReducerWritesTheAnswerOnlyIfToolsWereUsedAndIsTheOneCorrected() {
        String task = "models: a, reducer: b, rules: [\"output != 'bad'\"]";
        Rig rig = rig(task).replying(toolCall("search", SEARCH), answer("bad"), answer("bad"), answer("good"));

        Result result = rig.result();

        assertThat(Rig.story(result))
                .containsExactly(
                        "call a success",
                        "tool search success",
                        "call a success",
                        "call b rule_violation",
                        "correction b success");
        assertThat(result)
                .returns("good", Result::rawOutput)
                .returns("b", Result::model)
                .returns(false, Result::fallbackUsed);
        assertThat(lastCall(rig).conversation().tools()).isEmpty();
        assertThat(lastCall(rig).text()).contains("fine");
        assertThat(rig(task).replying(answer("good")).result().model()).isEqualTo("a");
    }

    @Test
    void thePlannersChainWritesWhereTheReducerFails() {
        Function<Sent, Says> plan = plan(toolCall("search", SEARCH));
        Rig rig = rig("models: a, reducer: {model: b}")
                .replying(call -> call.model().equals("b") ? failure(Outcome.PROVIDER_ERROR) : plan.apply(call));

        assertThat(rig.result()).returns("done", Result::rawOutput).returns("a", Result::model);
    }

    @Test
    void theCriticSeesTheFinalAnswerWithTheStepsAndNoProposal() {
        Rig rig = rig("critic: {model: b}")
                .replying(toolCall("search", SEARCH), answer("done"), answer("{\"pass\": true}"));

        assertThat(Rig.story(rig.result()))
                .containsExactly("call a success", "tool search success", "call a success", "critic b success");
        assertThat(lastCall(rig).text()).contains("fine");
    }

    @Test
    void maxStepsEndsARunAndAReplayGetsThemAfresh() {
        Rig rig = rig("max_steps: 3")
                .replying(call -> toolCall(
                        "search", "{\"q\":\"" + call.job().briefing().steps().size() + "\"}"));

        assertThat(rig.result().failureReason()).isEqualTo(FailureReason.STEP_LIMIT);
        assertThat(rig.uses).hasSize(3);
        assertThat(replay(rig).actions()).hasSize(6);
    }

    @Test
    void theSameCallEndsARunOnlyWhileItLearnsNothing() {
        Rig stuck = rig("").replying(toolCall("search", SEARCH));
        Rig polling = rig("max_steps: 6").replying(toolCall("search", SEARCH));
        polling.using(use -> Does.give(String.valueOf(polling.uses.size())));

        assertThat(stuck.result().failureReason()).isEqualTo(FailureReason.STEP_LIMIT);
        polling.result();

        assertThat(stuck.uses).hasSize(2);
        assertThat(polling.uses).hasSize(6);
    }

    @Test
    void theDeadlineAndTheCostCapCoverTheWholeRun() {
        Function<Sent, Says> endless = call ->
                toolCall("pay", "{\"n\":" + call.job().briefing().steps().size() + "}");
        Rig slow = rig("max_latency_ms: 2500")
                .replying(endless)
                .using(use -> Does.give("1").after(700));
        Rig dear = rig("max_cost_usd: 0.035, max_output_tokens: 100").replying(endless);

        assertThat(slow.result().failureReason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);
        Result result = dear.result();

        assertThat(slow.uses).hasSizeBetween(2, 3);
        assertThat(result.failureReason()).isEqualTo(FailureReason.BUDGET_EXCEEDED);
        assertThat(result.costUsd()).isBetween(new BigDecimal("0.03"), new BigDecimal("0.035"));
    }

    @Test
    void resultsPastTheTranscriptsRoomLoseTheirDataAndTheRunEnds() {
        var rig = new Rig("limits: {max_bytes: 8KiB}\n" + config("max_steps: 100", ""))
                .using(use -> Does.give('"' + "x".repeat(2_500) + '"'));
        rig.replying(call ->
                toolCall("search", "{\"q\":\"" + call.job().briefing().steps().size() + "\"}"));

        assertThat(rig.result().failureReason()).isEqualTo(FailureReason.TOO_LARGE);
        assertThat(lastCall(rig).text()).hasSizeLessThan(12_000).contains("\"truncated\":true");
    }

    @Test
    void aRequestCannotBringToolsOfItsOwn() {
        Result result = rig("").resultOf("{'input': 'hi', 'tools': [{'function': {'name': 'mirror'}}]}");

        assertThat(result.failureReason()).isEqualTo(FailureReason.INVALID_REQUEST);
    }
}
