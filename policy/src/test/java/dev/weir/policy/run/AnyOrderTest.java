package dev.weir.policy.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Attempt;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.gate.Desk;
import dev.weir.policy.gate.Gate;
import dev.weir.policy.gate.Seat;
import dev.weir.policy.money.Account;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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

    private static final String SCARCE = """
            models:
              a: {price: {input: 2, output: 10}, limits: {concurrency: 2}, timeout: 20s}
              b: {price: {input: 1, output: 2}, limits: {requests_per_minute: 120, tokens_per_minute: 60000}}
              c: {price: {input: 1, output: 1}, circuit: {failures: 2}}
            tasks:
              pooled: {models: [{pool: {a: 2, b: 1}}, c], schema: {type: object, required: [ok]}, rules: [output.ok],
                       max_output_tokens: 500, max_wait: 20m, cache: {ttl: 10s}, critic: {model: c}}
              degrading: {models: [c, a], schema: {type: object, required: [ok]}, rules: [output.ok],
                          max_output_tokens: 500, cache: {ttl: 5s}, degrade: {cache_ttl: 1m}, repair: {model: b}}
              patient: {models: [b, a], on_unavailable: wait, max_output_tokens: 500, max_wait: 20m}
            tenants:
              strict: {budget: {usd: 0.015, per: total}}
              daily: {budget: {usd: 0.015, per: day, on_exhausted: wait}}
            """;
    private static final List<String> TASKS = List.of("pooled", "degrading", "patient");
    private static final List<String> TENANTS = List.of("strict", "daily", "free");
    private static final int REQUESTS = 90;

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
                    RequestKey.of(null, open.requestId()),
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

    @ParameterizedTest
    @MethodSource("seeds")
    void everyPermitHoldAndLeadIsGivenBack(int seed) {
        var random = new Random(seed);
        var rig = new Rig(SCARCE, 3);
        // The usage is small enough to lie within what is reserved for the shortest prompt.
        rig.replying(call -> random.nextInt(12) == 0 ? lose(rig, random, call) : modest(reply(random, call)));
        rig.disturbing(usual -> random.ints(1 + random.nextInt(3), 1, 3_000)
                .mapToObj(Long::valueOf)
                .toList());
        List<String> keys = IntStream.range(0, REQUESTS)
                .mapToObj(i -> submitSometime(rig, random, "r" + i))
                .toList();
        rig.limitDesksTo(seed % 2 == 0 ? 200 : Long.MAX_VALUE);
        rig.at(Duration.ofSeconds(10), () -> rig.restart(SCARCE));
        rig.at(Duration.ofSeconds(random.nextInt(30)), () -> rig.send("a", new GateMessage.Switch("1", true)));
        rig.at(Duration.ofSeconds(40), () -> rig.send("a", new GateMessage.Switch("2", false)));
        rig.advance(Duration.ofHours(3));

        assertThat(rig.results.stream().map(Result::requestId).distinct().filter(id -> !id.startsWith("daily")))
                .as("requests that no budget keeps waiting")
                .hasSize((int)
                        keys.stream().filter(key -> !key.contains("daily")).count());

        keys.forEach(key -> cancel(rig, key));
        rig.advance(Duration.ofHours(10));

        assertThat(rig.results)
                .filteredOn(Result::isFinal)
                .extracting(Result::requestId)
                .hasSize(REQUESTS)
                .doesNotHaveDuplicates();
        for (String tenant : List.of("strict", "daily")) {
            assertThat(spent(rig, tenant)).isLessThanOrEqualTo(new BigDecimal("0.015"));
        }
        assertThat(rig.states('b', Account.class))
                .allSatisfy(account ->
                        assertThat(account).returns(0L, Account::held).returns(0, Account::waiters))
                .anyMatch(account -> account.spent() == Money.fromUsd(spent(rig, "strict")));
        List<Seat> seats = rig.states('g', Gate.class).stream()
                .flatMap(gate -> gate.seats().stream())
                .toList();
        assertThat(seats)
                .isNotEmpty()
                .allSatisfy(seat -> assertThat(seat)
                        .returns(0, Seat::running)
                        .returns(0, Seat::slots)
                        .returns(GateMessage.Waiting.NOBODY, Seat::waiting));
        assertThat(seats.stream().mapToInt(Seat::spare).sum())
                .isEqualTo(rig.states('d', Desk.class).stream()
                        .mapToInt(Desk::spare)
                        .sum());
        assertThat(rig.states('d', Desk.class)).allMatch(desk -> desk.bytesOut() == 0);
        assertThat(rig.stored('s', 'c')).as("questions").isZero();
        for (char tag : "rdbc".toCharArray()) {
            assertThat(rig.stored('r', tag)).as("rows of machine %s", tag).isZero();
        }
    }

    /** Gives the request's key. Some requests have a deadline, and some are cancelled. */
    private static String submitSometime(Rig rig, Random random, String number) {
        String tenant = TENANTS.get(random.nextInt(TENANTS.size()));
        String id = tenant + "-" + number;
        String request =
                "{'request_id': '%s', 'tenant_id': '%s', 'task_type': '%s', 'input': 'ok %d', 'priority': '%s'%s}"
                        .formatted(
                                id,
                                tenant,
                                TASKS.get(random.nextInt(TASKS.size())),
                                random.nextInt(3),
                                List.of("high", "normal", "low").get(random.nextInt(3)),
                                random.nextInt(5) == 0 ? ", 'max_latency_ms': " + (1 + random.nextInt(8_000)) : "");
        String key = RequestKey.of(tenant, id);
        Duration at = Duration.ofMillis(random.nextInt(20_000));
        rig.at(at, () -> rig.submit(request));
        if (random.nextInt(4) == 0) {
            rig.at(at.plusMillis(random.nextInt(random.nextBoolean() ? 200 : 10_000)), () -> cancel(rig, key));
        }
        return key;
    }

    private static Says modest(Says says) {
        return says.reply().usage() == null ? says : says.using(new Usage(2, 0, 50));
    }

    private static void cancel(Rig rig, String key) {
        rig.send(key, new RunMessage.Command("c", RunMessage.Action.CANCEL, "test", null, null));
    }

    /** The call's executor dies, or hands the job back unstarted. */
    private static Says lose(Rig rig, Random random, Sent call) {
        var notice = new RunMessage.Unanswered(call.job().id(), random.nextBoolean());
        rig.at(Duration.ofMillis(random.nextInt(15_000)), () -> rig.send(call.run(), notice));
        return null;
    }

    private static BigDecimal spent(Rig rig, String tenant) {
        return rig.results.stream()
                .filter(result -> result.isFinal() && tenant.equals(result.tenantId()))
                .map(Result::costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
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
