package dev.weir.policy.run;

import static dev.weir.policy.rig.Says.answer;
import static dev.weir.policy.rig.Says.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TiersTest {
    private static Rig rig(String task) {
        return new Rig("models: {a: {}, b: {}, c: {}}\ntasks: {t: {%s}}".formatted(task), 2).replying(answer("fine"));
    }

    @Test
    void aStageHasItsOwnPromptAndASmallerContext() {
        Rig rig = rig(
                "models: [a, {model: a, system: Be brief., prompt: 'Sum up: {{input}} Thanks.', max_input_chars: 200}]");
        Result result = rig.replying(failure(Outcome.CONTEXT_OVERFLOW), answer("fine"))
                .resultOf("{'input': '" + "🧾x".repeat(2_000) + "'}");

        assertThat(rig.calls.get(1).text())
                .startsWith("Sum up: 🧾")
                .endsWith("x Thanks.")
                .contains("[…]")
                .hasSizeLessThanOrEqualTo(200);
        assertThat(rig.calls.get(1).conversation().system()).isEqualTo("Be brief.");
        assertThat(result)
                .extracting(Result::status, Result::fallbackDepth, Result::flags)
                .containsExactly(Status.SUCCESS, 1, List.of("input_shortened"));
    }

    @Test
    void aSmallerContextDropsTheOldestExchangesFirst() {
        Rig rig = rig("models: [{model: a, max_input_chars: 100}]");
        rig.resultOf("{'messages': [{'role': 'user', 'content': '" + "old ".repeat(50)
                + "'}, {'role': 'assistant', 'content': 'ok'}, {'role': 'user', 'content': 'new'}]}");

        assertThat(rig.calls.getFirst().text()).isEqualTo("new");
    }

    @Test
    void aSimplifiedStageIsAskedForRequiredFieldsOnlyAndIsDegraded() {
        Rig rig = rig(
                "models: [a, {model: b, simplified: true}], schema: {type: object, required: [id], properties: {id: {type: integer}, notes: {}}}");
        Result result = rig.replying(failure(Outcome.MODEL_UNAVAILABLE), answer("{}"), answer("{\"id\": 1}"))
                .result();

        assertThat(rig.calls)
                .extracting(call -> call.conversation().schema().text().contains("notes"))
                .containsExactly(true, false, false);
        assertThat(result)
                .extracting(Result::status, Result::parsedOutput)
                .containsExactly(Status.DEGRADED, new JsonText("{\"id\":1}"));
    }

    @Test
    void aPoolSharesByWeightAndIsOneStage() {
        Rig rig = rig("models: [{pool: {a: 3, b: 1}}, c]");
        IntStream.range(0, 1_000).forEach(request -> rig.submit("{'input': 'hi'}"));
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.calls).filteredOn(call -> call.model().equals("a")).hasSizeBetween(700, 800);
        assertThat(rig.results).hasSize(1_000).noneMatch(Result::fallbackUsed);
    }

    @ParameterizedTest
    @EnumSource(names = {"PROVIDER_ERROR", "RATE_LIMIT", "QUOTA", "MODEL_UNAVAILABLE"})
    void aPoolsOtherMemberComesBeforeTheNextStage(Outcome trouble) {
        Rig rig = rig("models: [{pool: {a: 1000000, b: 1}}, c]")
                .replying(call -> call.model().equals("a") ? failure(trouble) : answer("fine"));

        assertThat(Rig.story(rig.result())).containsExactly("call a " + trouble.label(), "retry b success");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'input': 'short'}                                    | c
            {'input': 'a much longer text'}                       | a
            {'input': 'short', 'metadata': {'tier': 'gold'}}      | b
            {'input': 7}                                          | a
            """)
    void theFirstRouteThatHoldsPicksTheChain(String request, String model) {
        Rig rig = rig(
                "models: a, routes: [{when: \"request.metadata.tier == 'gold'\", models: b}, {when: size(input) < 10, models: [c, a]}]");

        assertThat(rig.resultOf(request))
                .extracting(Result::model, Result::primaryModel)
                .containsExactly(model, model);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            models: [{model: a, simplified: true}]                             | needs a schema
            models: [{pool: [a], model: b}]                                    | Keep one
            models: [{pool: {a: 1, bb: 1}}]                                    | unknown model
            models: [{model: a, prompt: x}, {model: a, prompt: y}]             | its own name
            models: a, routes: [{when: output.x, models: b}]                   | request, input
            """)
    void aMistakeInAChainIsNamed(String task, String message) {
        assertThatThrownBy(() -> rig(task)).hasMessageContaining(message);
    }

    @Test
    void aDeploymentWhoseTokenLimitIsTooLowLeavesTheRestOfItsPoolInUse() {
        Rig rig = new Rig(
                        "models: {a: {limits: {tokens_per_minute: 500}}, b: {}}\ntasks: {t: {models: [{pool: [a, b]}]}}")
                .replying(answer("fine"));
        for (int i = 0; i < 20; i++) {
            rig.submit("{'input': '" + "word ".repeat(2_000) + "'}");
        }
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results).hasSize(20).allMatch(result -> result.status() == Status.SUCCESS);
        assertThat(rig.calls).allMatch(call -> call.model().equals("b"));
    }

    @Test
    void aDeploymentThatTheBudgetCannotPayForLeavesTheRestOfItsPoolInUse() {
        Rig rig = new Rig("""
                models: {a: {price: {input: 9000, output: 9000}}, b: {price: {input: 1, output: 1}}}
                tasks: {t: {models: [{pool: [a, b]}]}}
                tenants: {acme: {budget: {usd: 0.1}}}
                """).replying(answer("fine"));
        for (int i = 0; i < 20; i++) {
            rig.submit("{'tenant_id': 'acme', 'input': 'hi'}");
        }
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results).hasSize(20).allMatch(result -> result.status() == Status.SUCCESS);
    }
}
