package dev.weir.policy.money;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    private static final BigDecimal DOLLAR = BigDecimal.ONE;

    private static String config(String budget) {
        return """
                models:
                  big: {price: {input: 10, output: 30}, max_output_tokens: 1000}
                  small: {price: {input: 1, output: 3}, max_output_tokens: 1000}
                tasks: {one: {models: big}, two: {models: small}, both: {models: [big, small]}}
                tenants: {acme: {budget: {%s}}}
                """.formatted(budget);
    }

    /** A provider that writes up to 600 tokens and keeps to the cap that it is sent. */
    private static Rig rig(String budget) {
        return new Rig(config(budget), 4)
                .replying(call -> Says.answer("fine")
                        .using(new Usage(10, 0, Math.min(600, call.job().maxOutputTokens())))
                        .after(500));
    }

    private static void submit(Rig rig, int count, String... tasks) {
        for (int i = 0; i < count; i++) {
            rig.submit("{'tenant_id': 'acme', 'task_type': '" + tasks[i % tasks.length] + "', 'input': 'hi'}");
        }
    }

    private static BigDecimal billed(Rig rig) {
        return rig.results.stream()
                .map(Result::costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    @Test
    void requestsThatRaceForTheLastDollarUseMostOfItAndNoMore() {
        Rig rig = rig("usd: 1");
        submit(rig, 1_000, "one", "two");
        rig.at(Duration.ofSeconds(2), () -> rig.restart(config("usd: 1")));
        rig.advance(Duration.ofMinutes(5));

        assertThat(rig.results)
                .hasSize(1_000)
                .filteredOn(result -> result.status() == Status.FAILED)
                .isNotEmpty()
                .allMatch(result -> result.failureReason() == FailureReason.BUDGET_EXCEEDED);
        assertThat(billed(rig)).isBetween(new BigDecimal("0.99"), DOLLAR);
        assertThat(rig.stored('r', 'b')).isZero();
        assertThat(rig.resultOf("{'tenant_id': 'other', 'task_type': 'one', 'input': 'hi'}")
                        .status())
                .isEqualTo(Status.SUCCESS);
    }

    @Test
    void moneyThatOthersOnlyHoldIsWaitedForAtTheFullOutputCap() {
        Rig rig = rig("usd: 0.1").replying(Says.answer("fine").using(new Usage(10, 0, 10)));
        submit(rig, 50, "one");
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results).hasSize(50).allMatch(result -> result.status() == Status.SUCCESS);
        assertThat(rig.calls).allMatch(call -> call.job().maxOutputTokens() == 1_000);
    }

    @Test
    void aStageThatTheBudgetCannotPayForIsSkipped() {
        Rig rig = rig("usd: 0.002");

        assertThat(Rig.story(rig.resultOf("{'tenant_id': 'acme', 'task_type': 'both', 'input': 'hi'}")))
                .containsExactly("fallback small success");
    }

    @ParameterizedTest
    @CsvSource({"day, 13", "month, 520"})
    void aTenantThatWaitsGoesOnInTheNextPeriod(String per, int hoursLeft) {
        Rig rig = rig("usd: 0.1, on_exhausted: wait, per: " + per);
        submit(rig, 9, "one");
        rig.advance(Duration.ofHours(11));
        assertThat(rig.results).hasSizeBetween(5, 6);

        rig.advance(Duration.ofHours(hoursLeft - 11));
        assertThat(rig.results).hasSize(9).allMatch(result -> result.status() == Status.SUCCESS);
    }

    @Test
    void aRequestThatStopsWaitingLeavesNothingInTheBudget() {
        Rig rig = rig("usd: 0, per: total, on_exhausted: wait");
        Result result =
                rig.resultOf("{'tenant_id': 'acme', 'task_type': 'one', 'input': 'hi', 'max_latency_ms': 5000}");

        assertThat(result.failureReason()).isEqualTo(FailureReason.DEADLINE_EXCEEDED);
        assertThat(rig.stored('r', 'b')).isZero();
    }

    @Test
    void aTimeoutKeepsItsWholeReservation() {
        Rig rig = rig("usd: 0.07").replying(Says.nothing());
        Result result = rig.resultOf("{'tenant_id': 'acme', 'task_type': 'one', 'input': 'hi'}");

        assertThat(rig.calls)
                .extracting(call -> call.job().maxOutputTokens())
                .startsWith(1_000, 1_000)
                .last()
                .satisfies(cap -> assertThat(cap).isLessThan(300));
        assertThat(result.costUsd()).isBetween(new BigDecimal("0.069"), new BigDecimal("0.07"));
    }

    @Test
    void aBudgetNeedsEveryPrice() {
        assertThatThrownBy(() ->
                        Rig.config("models: {m: {}}\ntasks: {t: {models: m}}\ntenants: {acme: {budget: {usd: 1}}}"))
                .hasMessageContaining("Add a price to: m");
    }

    @Test
    void aRequestThatTheBudgetCannotPayForHoldsUpNoCheaperOne() {
        Rig rig = rig("usd: 0.1, per: total, on_exhausted: wait")
                .replying(Says.answer("fine").using(new Usage(10, 0, 10)));
        rig.submit("{'tenant_id': 'acme', 'task_type': 'one', 'input': '" + "word ".repeat(20_000) + "'}");
        rig.advance(Duration.ofSeconds(1));
        submit(rig, 50, "one");
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results).hasSize(50).allMatch(result -> result.status() == Status.SUCCESS);

        rig.restart(config("usd: 5, per: total, on_exhausted: wait"));
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results).hasSize(51);
        assertThat(rig.stored('r', 'b')).isZero();
    }

    @Test
    void waitersThatHaveGivenUpAreSoonPassed() {
        Rig rig = rig("usd: 0.0001, per: total, on_exhausted: wait");
        for (int i = 0; i < 200; i++) {
            rig.submit("{'tenant_id': 'acme', 'task_type': 'one', 'input': 'hi', 'max_latency_ms': 20000}");
        }
        rig.advance(Duration.ofSeconds(30));
        submit(rig, 1, "one");
        rig.advance(Duration.ofSeconds(5));
        rig.restart(config("usd: 0.04, per: total, on_exhausted: wait"));
        rig.advance(Duration.ofSeconds(20));

        assertThat(rig.results).hasSize(201).last().returns(Status.SUCCESS, Result::status);
    }

    @Test
    void aMonthlyBudgetThatIsMadeDailyStartsAfreshEachDay() {
        Rig rig = rig("usd: 0.1, per: month");
        submit(rig, 9, "one");
        rig.advance(Duration.ofMinutes(1));
        rig.restart(config("usd: 0.1, per: day"));
        rig.advance(Duration.ofDays(1));

        assertThat(rig.resultOf("{'tenant_id': 'acme', 'task_type': 'one', 'input': 'hi'}")
                        .status())
                .isEqualTo(Status.SUCCESS);
    }

    @Test
    void aModelWithNoPriceIsSkippedUnderTheCapOfARun() {
        String yaml = "models: {free: {}, paid: {price: {input: 1, output: 1}}}\ntasks: {t: {models: [free, paid]}}";
        Rig rig = new Rig(yaml).replying(Says.answer("fine"));
        rig.restart(Rig.config(yaml).withRunCap("run/1", Money.fromUsd(DOLLAR)));
        rig.submit("{'input': 'hi'}").advance(Duration.ofSeconds(5));

        assertThat(rig.results).extracting(Result::model).containsExactly("paid");
    }
}
