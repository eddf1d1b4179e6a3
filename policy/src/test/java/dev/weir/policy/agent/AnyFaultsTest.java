package dev.weir.policy.agent;

import static dev.weir.policy.agent.Agents.SEARCH;
import static dev.weir.policy.agent.Agents.config;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.DeadLetter;
import dev.weir.model.Outcome;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.gate.Desk;
import dev.weir.policy.money.Account;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Replay;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Does;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever tools, models and people do, and however messages are repeated and delayed, no side effect happens twice and nothing stays held. */
class AnyFaultsTest {
    private static final int REQUESTS = 30;
    private static final String CONFIG = "tenants: {x: {budget: {usd: 0.4, per: total}}}\n"
            + config(
                    "reducer: b, memory: {turns: 1, summary_every: 2}, max_output_tokens: 100, max_wait: 20m",
                    "cache: {ttl: 5s}, fallback: mirror, retry_with_required: true, limits: {concurrency: 2}");

    static IntStream seeds() {
        return IntStream.range(0, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyAgentEndsOnce(int seed) {
        var random = new Random(seed);
        var rig = new Rig(CONFIG, 3).replying(call -> reply(random, call));
        List<Job.ToolUse> mayHaveActed = new ArrayList<>();
        rig.using(use -> {
            Does does = List.of(
                            Does.give("1"),
                            Does.give("2"),
                            Does.give("3"),
                            Does.refuse("no"),
                            Does.timeOut(),
                            Does.notConnect(),
                            Does.giveBack(),
                            Does.die())
                    .get(random.nextInt(8));
            if (does.circumstance() != Reply.Circumstance.NEVER_SENT) {
                mayHaveActed.add(use);
            }
            return does.after(random.nextInt(3_000));
        });
        rig.disturbing(usual -> random.ints(1 + random.nextInt(3), 1, 3_000)
                .mapToObj(Long::valueOf)
                .toList());
        for (int i = 0; i < 2 * REQUESTS; i++) {
            int n = i % REQUESTS;
            rig.at(
                    Duration.ofMillis(random.nextInt(20_000)),
                    () -> rig.submit("{'request_id': 'r%d', 'tenant_id': 'x', 'session_id': 's%d', 'input': 'hi'%s}"
                            .formatted(n, n % 9, n % 5 == 0 ? ", 'max_latency_ms': 15000" : "")));
        }
        rig.at(Duration.ofSeconds(15), () -> rig.restart(CONFIG));
        rig.at(Duration.ofSeconds(random.nextInt(30)), () -> rig.send("search", new GateMessage.Switch("1", true)));
        rig.at(Duration.ofSeconds(50), () -> rig.send("search", new GateMessage.Switch("2", false)));
        IntStream.range(0, 4)
                .forEach(n -> rig.at(
                        Duration.ofMillis(random.nextInt(40_000)),
                        () -> command(rig, "r" + n, RunMessage.Action.CANCEL, null)));

        for (int round = 0, replayed = 0; round < 40; round++) {
            rig.advance(Duration.ofMinutes(30));
            List.copyOf(rig.openCases.values()).stream()
                    .map(TriageCase::result)
                    .sorted(Comparator.comparing(Result::requestId))
                    .forEach(open -> command(
                            rig,
                            open.requestId(),
                            random.nextBoolean() ? RunMessage.Action.APPROVE : RunMessage.Action.REJECT,
                            open.caseId()));
            for (; round < 3 && replayed < rig.deadLetters.size(); replayed++) {
                DeadLetter entry = rig.deadLetters.get(replayed);
                rig.send(
                        entry.result().executionId(),
                        Replay.of(entry, entry.original().valueBase64(), null, "c", "someone"));
            }
        }
        rig.advance(Duration.ofDays(31));

        assertThat(rig.results)
                .filteredOn(Result::isFinal)
                .extracting(Result::executionId)
                .hasSize(REQUESTS + rig.replays.size())
                .doesNotHaveDuplicates();
        assertThat(mayHaveActed)
                .filteredOn(use -> Set.of("pay", "email").contains(use.callee()))
                .isNotEmpty()
                .extracting(use -> use.call().requestId() + use.call().arguments())
                .doesNotHaveDuplicates();
        assertThat(rig.results.stream().flatMap(result -> result.actions().stream()))
                .filteredOn(action -> action.tool().equals("email"))
                .allMatch(action -> action.approvedBy() != null);
        assertThat(rig.states('b', Account.class)).allMatch(account -> account.held() == 0);
        assertThat(rig.states('d', Desk.class)).allMatch(desk -> desk.running() == 0 && desk.bytesOut() == 0);
        for (char tag : "rdbcmu".toCharArray()) {
            assertThat(rig.stored('r', tag)).as("rows of machine %s", tag).isZero();
        }
        assertThat(rig.stored('s', 'm') + rig.stored('s', 'r')).isZero();
    }

    private static void command(Rig rig, String id, RunMessage.Action action, String caseId) {
        rig.send(
                RequestKey.of("x", id),
                new RunMessage.Command("c", action, "test", caseId, action == RunMessage.Action.REJECT ? "no" : null));
    }

    /** Each step's calls are the same whenever it is asked for, so that a step which was forgotten shows as a repeat. */
    private static Says reply(Random random, Sent call) {
        int step = call.job().briefing().steps().size();
        if (random.nextInt(5) == 0) {
            return Says.failure(List.of(Outcome.PROVIDER_ERROR, Outcome.RATE_LIMIT, Outcome.TIMEOUT, Outcome.AUTH)
                    .get(random.nextInt(4)));
        }
        String arguments = "{\"to\":\"@\",\"step\":" + step + "}";
        return call.conversation().tools().size() < 4 || step == 3
                ? Says.answer("done")
                : Says.toolCalls(
                        "search",
                        SEARCH,
                        "search",
                        "{\"q\":\"b\",\"lang\":\"en\"}",
                        List.of("pay", "ticket", "email").get(step),
                        arguments);
    }
}
