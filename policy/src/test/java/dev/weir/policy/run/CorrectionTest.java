package dev.weir.policy.run;

import static dev.weir.policy.rig.Rig.story;
import static dev.weir.policy.rig.Says.answer;
import static dev.weir.policy.rig.Says.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.model.TriageCase;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CorrectionTest {
    private static final Says RIGHT = answer("{\"total\": 12.50}");
    private static final Says NEGATIVE = answer("{\"total\": -1}");
    private static final Says PASS = answer("{\"pass\": true, \"severity\": \"none\", \"issues\": []}");
    private static final String CRITIC = "critic: {model: helper}";

    static Rig rig(String settings) {
        return new Rig("""
                models: {author: {}, helper: {}}
                tasks:
                  t: {models: [author], schema: {type: object, properties: {total: {type: number}}, required: [total]},
                      rules: [{check: output.total >= 0, message: total must not be negative}], %s}
                """.formatted(settings));
    }

    @Test
    void wrappedJsonIsRecoveredWithNoFurtherCallAndKeepsItsDigits() {
        Result result = rig("").replying(answer("Sure:\n```json\n{\"total\": 12.50,}\n```"))
                .result();

        assertThat(story(result)).containsExactly("call author success");
        assertThat(result.parsedOutput().text()).isEqualTo("{\"total\":12.50}");
    }

    @Test
    void aCorrectionShowsTheModelItsAnswerAndTheExactErrors() {
        Rig rig = rig("").replying(NEGATIVE, RIGHT);

        assertThat(story(rig.result())).containsExactly("call author rule_violation", "correction author success");
        assertThat(rig.calls.get(1).text())
                .containsSubsequence("Pay 12.50", "{\"total\": -1}", "total must not be negative");
    }

    @Test
    void everyKindOfCorrectionDrawsOnOneAllowanceAndThenAPersonSeesAllAnswers() {
        Rig rig = rig("").replying(answer("no idea"), answer("{}"), NEGATIVE);
        Result result = rig.result();

        assertThat(story(result))
                .containsExactly(
                        "call author invalid_json", "repair author invalid_output", "correction author rule_violation");
        assertThat(result)
                .extracting(Result::status, Result::parsedOutput, Result::rawOutput, Result::validationStatus)
                .containsExactly(Status.TRIAGE, null, null, Result.Validation.FAILED);
        assertThat(rig.cases.getFirst().answers())
                .extracting(TriageCase.Answer::output)
                .containsExactly("no idea", "{}", "{\"total\": -1}");
        assertThat(rig.cases.getFirst().input().text()).contains("Pay 12.50");
    }

    @Test
    void theRepairModelSeesOnlyTheBrokenText() {
        Rig rig = rig("repair: {model: helper}").replying(answer("total = 12.50"), RIGHT);
        Result result = rig.result();

        assertThat(story(result)).containsExactly("call author invalid_json", "repair helper success");
        assertThat(result.model()).isEqualTo("author");
        assertThat(rig.calls.get(1).text()).isEqualTo("total = 12.50");
    }

    @Test
    void aRepairThatAddsAFactIsRejected() {
        Result result = rig("repair: {model: helper}")
                .replying(answer("total = unknown"), answer("{\"total\": 99}"), RIGHT)
                .result();

        assertThat(story(result))
                .containsExactly(
                        "call author invalid_json", "repair helper invalid_output", "correction author success");
    }

    @Test
    void aCutOffAnswerGoesBackToItsAuthorAndNotToTheRepairModel() {
        Result result = rig("repair: {model: helper}")
                .replying(answer("{\"total\": 12"), RIGHT)
                .result();

        assertThat(story(result)).containsExactly("call author invalid_json", "repair author success");
    }

    @Test
    void theAuthorStepsInForARepairModelThatFails() {
        Result result = rig("repair: {model: helper}")
                .replying(answer("total = 12.50"), failure(Outcome.AUTH), RIGHT)
                .result();

        assertThat(story(result))
                .containsExactly("call author invalid_json", "repair helper auth", "repair author success");
    }

    @Test
    void theCriticRunsOnlyAfterTheCodeChecksPass() {
        Rig rig = rig(CRITIC).replying(NEGATIVE, RIGHT, PASS);
        Result result = rig.result();

        assertThat(story(result))
                .containsExactly("call author rule_violation", "correction author success", "critic helper success");
        assertThat(result.parsedOutput().text()).isEqualTo("{\"total\":12.50}");
        assertThat(result.tokensIn()).isEqualTo(300);
        assertThat(rig.calls.get(2).text()).contains("Pay 12.50", "\"answer\":{\"total\":12.50}");
    }

    @Test
    void aCriticalIssueIsCorrectedAndAMinorOnePassesWithAFlag() {
        Rig rig = rig(CRITIC)
                .replying(
                        RIGHT, answer("{\"pass\": false, \"severity\": \"critical\", \"issues\": [\"wrong payee\"]}"),
                        RIGHT, answer("{\"pass\": true, \"severity\": \"minor\", \"issues\": [\"terse\"]}"));
        Result result = rig.result();

        assertThat(story(result))
                .containsExactly(
                        "call author success",
                        "critic helper critic_rejected",
                        "correction author success",
                        "critic helper success");
        assertThat(rig.calls.get(2).text()).contains("wrong payee");
        assertThat(result.flags()).containsExactly("critic_minor: terse");
    }

    @ParameterizedTest
    @EnumSource(names = {"PROVIDER_ERROR", "AUTH", "SAFETY_REFUSAL", "EMPTY_ANSWER", "CONTEXT_OVERFLOW", "SUCCESS"})
    void aCriticThatFailsIsNeverAPass(Outcome outcome) {
        Says critic = outcome == Outcome.SUCCESS ? answer("Looks good to me!") : failure(outcome);
        Result result = rig(CRITIC + ", degrade: {message: Later.}")
                .replying(RIGHT, critic)
                .result();

        assertThat(result).extracting(Result::status, Result::parsedOutput).containsExactly(Status.TRIAGE, null);
    }

    @Test
    void theCallCapCoversEveryKindOfCall() {
        Result result =
                rig(CRITIC + ", max_calls: 2").replying(NEGATIVE, RIGHT, PASS).result();

        assertThat(result)
                .extracting(Result::status, Result::failureReason)
                .containsExactly(Status.TRIAGE, FailureReason.CALL_LIMIT);
        assertThat(result.attempts()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"0, LOW_CONFIDENCE", "0.64, LOW_CONFIDENCE", "0.65,"})
    void lowConfidenceGoesToTriage(String confidence, FailureReason reason) {
        Result result = rig("confidence: {field: sure, min: 0.65}")
                .replying(answer("{\"total\": 1, \"sure\": " + confidence + "}"))
                .result();

        assertThat(result.failureReason()).isEqualTo(reason);
        assertThat(result.attempts()).hasSize(1);
    }

    @Test
    void aRequestsSchemaAppliesOnTopOfTheTasks() {
        Result result = rig("").replying(RIGHT).resultOf("{'input': 'x', 'schema': {'required': ['payee']}}");

        assertThat(result.failureReason()).isEqualTo(FailureReason.INVALID_OUTPUT);
    }

    @Test
    void theCallersToolCallsComeBackOnlyWhenTheyAreValid() {
        Result result = rig("").replying(Says.toolCall("lookup", "{}"), Says.toolCall("lookup", "{\"id\": 7}"))
                .resultOf("""
                {'input': 'x', 'tools': [{'type': 'function', 'function': {'name': 'lookup',
                 'parameters': {'type': 'object', 'required': ['id']}}}]}""");

        assertThat(story(result)).containsExactly("call author invalid_tool_call", "correction author success");
        assertThat(result.toolCalls().tree().at("/0/function/arguments").asText())
                .isEqualTo("{\"id\":7}");
    }
}
