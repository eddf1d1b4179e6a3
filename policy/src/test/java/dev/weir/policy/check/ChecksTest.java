package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.request.Value;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest {
    private static final Value INPUT = new Value.Text("Ticket from Oda");
    private static final Checks CHECKS = new Checks(
            schema("{\"type\":\"object\",\"properties\":{\"refund\":{\"type\":\"number\"},\"meta\":{}}}"),
            false,
            List.of(new Rule(expression("output.refund >= 0"), "no negative refunds")),
            new Confidence("meta.sure", new BigDecimal("0.6")),
            expression("output.refund > 100 || output.refund == 50 && output.absent"));

    private static OutputSchema schema(String text) {
        return OutputSchema.compile(new JsonText(text));
    }

    private static Expression expression(String source) {
        return Expression.compile(source, "output", "input");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {"refund": 5, "meta": {"sure": 0.6}}; SUCCESS; false; false
            Given {"ticket": 7}: {"refund": 5, "meta": {"sure": 1}} [2]; SUCCESS; false; false
            {"refund": 500, "meta": {"sure": 1}}; SUCCESS; true; false
            {"refund": 50, "meta": {"sure": 1}}; SUCCESS; true; false
            {"refund": 5, "meta": {"sure": 0.59}}; LOW_CONFIDENCE; false; false
            {"refund": 5, "meta": {"sure": "high"}}; LOW_CONFIDENCE; false; false
            {"refund": -5}; RULE_VIOLATION; false; false
            {}; RULE_VIOLATION; false; false
            {"refund": "5"}; INVALID_OUTPUT; false; false
            Here: [{"refund": 5}]; INVALID_OUTPUT; false; false
            {"properties": {"refund": 5}}; INVALID_OUTPUT; false; false
            {"refund" 5}; INVALID_JSON; false; true
            {"refund": 5; INVALID_JSON; false; false
            {"refund": 5} I mean {"refund": "6"}; INVALID_JSON; false; false
            {"meta": [[[1]]]}; TOO_LARGE; false; false
            """)
    void judgesInOrder(String text, Outcome outcome, boolean needsReview, boolean repairable) {
        Verdict verdict = CHECKS.judge(text, INPUT, null, false, 3);
        assertThat(verdict)
                .as(text)
                .extracting(Verdict::outcome, Verdict::needsReview, Verdict::repairable)
                .containsExactly(outcome, needsReview, repairable);
        assertThat(verdict.errors().isEmpty()).isEqualTo(outcome == Outcome.SUCCESS);
        assertThat(verdict.parsed() == null).isEqualTo(outcome == Outcome.INVALID_JSON || outcome == Outcome.TOO_LARGE);
    }

    @Test
    void bothSchemasApply() {
        assertThat(CHECKS.judge("{\"refund\": true}", INPUT, schema("{\"required\":[\"why\"]}"), false, 9)
                        .errors())
                .satisfiesExactly(
                        error -> assertThat(error).startsWith("$.refund"),
                        error -> assertThat(error).contains("why"));
    }

    @Test
    void aPlainTextTaskSeesItsText() {
        var checks = new Checks(
                null,
                false,
                List.of(new Rule(expression("output.size() < 9 && input.contains(output)"), null)),
                null,
                null);
        assertThat(checks.judge("Oda", INPUT, null, false, 9)).isEqualTo(Verdict.passed(null, false));
        assertThat(checks.judge("Ida", INPUT, null, false, 9).outcome()).isEqualTo(Outcome.RULE_VIOLATION);
        assertThat(checks.judge("Oda", INPUT, null, true, 9).outcome()).isEqualTo(Outcome.INVALID_JSON);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"output.a > 1", "has(output.a)", "output['a'] > 1", "output.all(x, x > 1)", "'a' in output"})
    void aRuleThatLooksInsideAsksForJson(String source) {
        assertThat(new Checks(null, false, List.of(), null, expression(source)).wantsJson())
                .isTrue();
    }
}
