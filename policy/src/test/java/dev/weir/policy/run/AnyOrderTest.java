package dev.weir.policy.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Attempt;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.request.Intake;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the outcomes, and however they are repeated and delayed, a request ends once and within its caps. */
class AnyOrderTest {
    private static final String CONFIG = """
            models:
              a: {price: {input: 2, output: 10}}
              b: {price: {input: 1, output: 2}}
              c: {price: {input: 1, output: 1}}
            tasks:
              t: {models: [a, b], schema: {type: object, required: [ok]}, rules: [output.ok], max_calls: 6, max_wait: 20m,
                  max_cost_usd: 0.05, critic: {model: c}, repair: {model: c}}
            """;

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRequestEndsOnceWithinItsCaps(int seed) {
        var random = new Random(seed);
        var rig = new Rig(CONFIG, 2).replying(call -> reply(random, call));
        rig.disturbing(usual -> random.ints(1 + random.nextInt(3), 1, 9_000)
                .mapToObj(Long::valueOf)
                .toList());
        for (int i = 0; i < 60; i++) {
            String id = "r" + i % 30;
            rig.at(
                    Duration.ofMillis(random.nextInt(20_000)),
                    () -> rig.submit("{'request_id': '" + id + "', 'input': 'ok " + id + "'}"));
        }
        rig.at(Duration.ofSeconds(10), () -> rig.restart(CONFIG));
        rig.advance(Duration.ofHours(3));
        for (Result open : List.copyOf(rig.results)) {
            rig.send(
                    Intake.key(null, open.requestId()),
                    new RunMessage.Command("c", RunMessage.Action.CANCEL, "test", null, null));
        }
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .filteredOn(Result::isFinal)
                .extracting(Result::requestId)
                .hasSize(30)
                .doesNotHaveDuplicates();
        assertThat(rig.results).allSatisfy(result -> {
            assertThat(result.parsedOutput())
                    .isEqualTo(result.status() == Status.SUCCESS ? new JsonText("{\"ok\":true}") : null);
            assertThat(result.costUsd()).isLessThanOrEqualTo(new BigDecimal("0.05"));
            assertThat(result.tokensIn()).isLessThanOrEqualTo(6 * Says.USAGE.input());
            assertThat(result.attempts())
                    .filteredOn(attempt -> attempt.kind() == Attempt.Kind.CORRECTION)
                    .hasSizeLessThanOrEqualTo(2);
        });
        assertThat(rig.stored('r', 'r')).as("rows of finished requests").isZero();
        assertThat(rig.stored('r', 'd')).as("tickets").isZero();
    }

    private static Says reply(Random random, Sent call) {
        if (random.nextInt(3) == 0) {
            List<Outcome> faults = List.of(
                    Outcome.PROVIDER_ERROR,
                    Outcome.TIMEOUT,
                    Outcome.RATE_LIMIT,
                    Outcome.QUOTA,
                    Outcome.EMPTY_ANSWER,
                    Outcome.CONTEXT_OVERFLOW,
                    Outcome.AUTH,
                    Outcome.SAFETY_REFUSAL,
                    Outcome.UNKNOWN_FAILURE);
            return Says.failure(faults.get(random.nextInt(faults.size())), random.nextInt(2) * 3_000L);
        }
        List<String> texts = call.job().purpose() == Purpose.CRITIQUE
                ? List.of("{\"pass\": true}", "{\"pass\": true}", "{\"pass\": false}", "hm")
                : List.of("{\"ok\": true}", "{\"ok\": true}", "{\"ok\": false}", "{}", "ok is true");
        String text = texts.get(random.nextInt(texts.size()));
        return random.nextInt(10) == 0 ? Says.truncated(text) : Says.answer(text);
    }
}
