package dev.weir.bench.agents;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Planner;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.ToolServer;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Reviewer;
import dev.weir.client.Topic;
import dev.weir.model.Attempt;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Agents of five steps on two instances, through kills and the loss of their first model. */
public final class Crashes {
    private static final String TASK = "order";
    private static final String FIRST = "first";
    private static final String SECOND = "second";
    private static final Planner PLANNER = new Planner(
            List.of(
                    List.of(Shop.LOOK_UP, Shop.LOOK_UP, Shop.LOOK_UP),
                    List.of(Shop.RESERVE),
                    List.of(Shop.CHARGE),
                    List.of(Shop.LOOK_UP, Shop.LOOK_UP, Shop.RESERVE),
                    List.of(Shop.CHARGE)),
            Echo::answer);
    private static final Requests REQUESTS = Requests.of(TASK).sized(200);
    private static final String RETRY = "retry: {max_attempts: 5, base_delay: 200ms}";
    private static final Duration MODEL_TIME = Duration.ofMillis(300);
    private static final Duration TOOL_TIME = Duration.ofMillis(600);
    /** About as long as an agent runs, so that a kill finds some at every step. */
    private static final Duration ROUND = Duration.ofSeconds(5);

    private final Testbed testbed;
    private final Shop shop;
    private final Outcomes outcomes;

    private Crashes(Testbed testbed, Shop shop, Outcomes outcomes) {
        this.testbed = testbed;
        this.shop = shop;
        this.outcomes = outcomes;
    }

    public static List<Finding> run(Path jar, long seed, int agents, int kills) throws IOException {
        var shop = new Shop();
        try (var tools = new ToolServer(TOOL_TIME, shop::serve);
                var testbed = new Testbed(jar, setup(tools), 2, Set.of(Topic.RESULTS));
                var outcomes = new Outcomes(testbed.cluster(), TASK)) {
            var drill = new Crashes(testbed, shop, outcomes);
            return Verdict.of(testbed, () -> {
                drill.strike(new Random(seed), agents, kills);
                return drill.judge();
            });
        }
    }

    private static Setup setup(ToolServer tools) {
        String settings = "tools: [%s, %s, %s], %s".formatted(Shop.LOOK_UP, Shop.RESERVE, Shop.CHARGE, RETRY);
        return Echo.task(TASK, FIRST + ", " + SECOND, settings)
                .model(FIRST, "")
                .model(SECOND, "")
                .and(tools.setup(Shop.LOOK_UP, "side_effects: false, " + RETRY))
                .and(tools.setup(Shop.RESERVE, "approval: false, idempotent: true, " + RETRY))
                .and(tools.setup(Shop.CHARGE, "approval: false, " + RETRY));
    }

    private void strike(Random random, int agents, int kills) throws IOException {
        Script well = call -> PLANNER.respond(call).after(MODEL_TIME);
        testbed.provider().play(FIRST, well);
        testbed.provider().play(SECOND, well);
        for (int round = 0; round < kills; round++) {
            int share = (agents + round) / kills;
            testbed.load().stream(REQUESTS::json, share, ROUND.dividedBy(share));
            if (round == kills / 2) {
                System.err.println("  The first model goes down for agents that have begun");
                testbed.provider()
                        .play(
                                FIRST,
                                call -> call.toolResults().isEmpty() ? well.respond(call) : Response.serverError());
            }
            awaitCharges(round, share);
            Wait.pass(Duration.ofMillis(random.nextLong(TOOL_TIME.toMillis() / 2)));
            int victim = random.nextInt(2);
            System.err.println("  Killing instance " + victim);
            testbed.fleet().kill(victim);
            testbed.fleet().start(victim);
        }
        testbed.collector().awaitAnswers();
        testbed.fleet().awaitBalance();
    }

    /** By then both instances are at work, so the fleet is past the last kill, and many charges are in flight. */
    private void awaitCharges(int round, int share) {
        // Each round is a batch, and its number starts the ids.
        Wait.until("three quarters of a round's agents to charge", () -> 4 * shop.charged(round + "-") >= 3L * share);
    }

    private List<Finding> judge() {
        Trace struck = trace();
        List<Finding> findings = new ArrayList<>(List.of(losses(struck), fallbacks(struck)));
        Stream.of(Guarantee.values()).forEach(guarantee -> findings.add(guarantee.check(struck)));

        Reviewer.decide(testbed.cluster(), struck.openCases(), RunMessage.Action.APPROVE);
        Wait.inTime(() -> outcomes.finals().size() >= struck.requests().size());
        Trace decided = trace();
        Stream.of(Guarantee.ONE_ENDING, Guarantee.NO_REPEAT, Guarantee.ONE_KEY, Guarantee.TRUE_ACTIONS)
                .forEach(guarantee -> findings.add(guarantee.check(decided).during("approved")));
        findings.add(completion(decided).during("approved"));
        return findings;
    }

    private Trace trace() {
        Wait.pass(Verdict.QUIET);
        return new Trace(testbed.collector().requestIds(), outcomes.results(), outcomes.openCases(), shop.log());
    }

    private static Finding losses(Trace trace) {
        List<Attempt> lost = trace.endings()
                .flatMap(result -> result.attempts().stream())
                .filter(attempt -> attempt.outcome() == Outcome.LOST)
                .toList();
        long charges = lost.stream()
                .filter(attempt -> attempt.model().equals(Shop.CHARGE))
                .count();
        return Finding.of(
                "the kills catch calls in flight, charges among them",
                charges > 0,
                "lost: %s",
                lost.stream().collect(Collectors.groupingBy(Attempt::model, TreeMap::new, Collectors.counting())));
    }

    private static Finding fallbacks(Trace trace) {
        long moved = trace.endings()
                .filter(result -> planned(result, FIRST) && planned(result, SECOND))
                .count();
        return Finding.of("agents change models in mid-run", moved > 0, "%,d had steps from both", moved);
    }

    private static boolean planned(Result result, String model) {
        return result.attempts().stream()
                .anyMatch(attempt -> attempt.model().equals(model) && attempt.outcome() == Outcome.SUCCESS);
    }

    private static Finding completion(Trace trace) {
        List<String> breaches = trace.endings()
                .filter(result -> result.status() != Result.Status.SUCCESS
                        || !Echo.holdsOnlyItsOwnAnswer(result)
                        || result.actions().size() != PLANNER.callCount())
                .map(result -> "%s is %s (%s) with %d actions"
                        .formatted(
                                result.requestId(),
                                result.status(),
                                result.failureReason(),
                                result.actions().size()))
                .toList();
        return Finding.unless(
                "every agent gives its own answer after all its steps", breaches, Guarantee.ONE_ENDING.scope(trace));
    }
}
