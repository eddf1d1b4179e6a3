package dev.weir.bench.agents;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Planner;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.ToolServer;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Echo;
import dev.weir.client.Topic;
import dev.weir.model.Result;
import dev.weir.simulator.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** One session of many turns, sent at once. They must run in order, and a late one cost no more than an early one. */
public final class LongSession {
    /** With fewer, the two windows would be short of a round of summaries, or meet. */
    public static final int LEAST_TURNS = 100;

    private static final String TASK = "chat";
    private static final String SCRIBE = "scribe";
    private static final int SUMMARY_EVERY = 20;
    /** The first summary is asked for after 26 turns. */
    private static final int EARLY = 2 * SUMMARY_EVERY;

    private static final int WARMING_SESSIONS = 30;
    private static final double MOST_GROWTH = 1.2;
    private static final Requests REQUESTS = Requests.of(TASK).sized(500);
    private static final Planner PLANNER = new Planner(List.of(List.of(Shop.LOOK_UP)), Echo::answer);

    private LongSession() {}

    public static List<Finding> run(Path jar, int turns) throws IOException {
        var shop = new Shop();
        try (var tools = new ToolServer(Duration.ZERO, shop::serve);
                var testbed = new Testbed(jar, setup(tools), 1, Set.of(Topic.RESULTS))) {
            return Verdict.of(testbed, () -> {
                warmUp(testbed, turns);
                return measure(testbed, shop, turns);
            });
        }
    }

    private static Setup setup(ToolServer tools) {
        return Setup.EMPTY
                .model(TASK, "")
                .model(SCRIBE, "")
                .task(
                        TASK,
                        "models: %s, tools: [%s], memory: {model: %s, summary_every: %d}"
                                .formatted(TASK, Shop.LOOK_UP, SCRIBE, SUMMARY_EVERY))
                .and(tools.setup(Shop.LOOK_UP, "side_effects: false"));
    }

    /** A slow early window would hide growth. A lone session takes other paths than many do, so both are run. */
    private static void warmUp(Testbed testbed, int turns) {
        System.err.println("  Warming up");
        testbed.provider().play(TASK, PLANNER);
        testbed.provider().play(SCRIBE, call -> Response.answer(Prompts.SUMMARY));
        for (int session = 0; session < WARMING_SESSIONS; session++) {
            testbed.load().session(REQUESTS, "warm-" + session, turns / 2);
        }
        testbed.collector().awaitAnswers();
        testbed.load().session(REQUESTS, "alone", turns / 2).awaitAnswers();
        Wait.pass(Verdict.QUIET);
    }

    private static List<Finding> measure(Testbed testbed, Shop shop, int turns) {
        System.err.println("  Running " + turns + " turns");
        var prompts = new Prompts();
        testbed.provider().play(TASK, call -> {
            prompts.planned(call);
            return PLANNER.respond(call);
        });
        testbed.provider().play(SCRIBE, call -> {
            prompts.summarised(call);
            return Response.answer(Prompts.SUMMARY);
        });
        int warmingCalls = shop.log().size();
        long succeeded =
                testbed.load().session(REQUESTS, "long", turns).awaitAnswers().count(Result.Status.SUCCESS);
        List<Integer> steps = shop.log().stream()
                .skip(warmingCalls)
                .map(call -> Prompts.turnOf(call.arguments().request()))
                .toList();
        boolean ordered = prompts.areInOrder()
                && steps.equals(IntStream.range(0, turns).boxed().toList());

        // Whole rounds of summaries, so that each window has the same share of them.
        int window = turns / 5 / SUMMARY_EVERY * SUMMARY_EVERY;
        Prompts.Cost early = prompts.cost(EARLY, window);
        Prompts.Cost last = prompts.cost(turns - 1 - window, window);
        // Growth and a passing stall look the same in two windows, and different in all of them.
        System.err.println("  ms a turn, by " + SUMMARY_EVERY + " turns: "
                + IntStream.range(0, (turns - 1) / SUMMARY_EVERY)
                        .mapToObj(round -> Math.round(prompts.cost(round * SUMMARY_EVERY, SUMMARY_EVERY)
                                .millis()))
                        .toList());
        long bare = prompts.withoutSummary(EARLY);
        return List.of(
                Finding.of(
                        "the turns run in order, and each is shown the one before",
                        ordered && succeeded == turns,
                        "%,d of %,d succeeded, %,d steps %s",
                        succeeded,
                        turns,
                        steps.size(),
                        ordered ? "in order" : "out of order"),
                Finding.of(
                        "both windows are past the first summary",
                        bare == 0,
                        "%,d summaries, %,d prompts without one",
                        prompts.summaries(),
                        bare),
                growth("time", "ms", early.millis(), last.millis(), window),
                growth("prompt tokens", "tokens", early.tokens(), last.tokens(), window));
    }

    private static Finding growth(String what, String unit, double early, double last, int window) {
        return Finding.of(
                "a late turn takes at most " + MOST_GROWTH + "x the " + what + " of an early one",
                last <= MOST_GROWTH * early,
                "%.2fx: %,.1f %s against %,.1f, over %d turns each",
                last / early,
                last,
                unit,
                early,
                window);
    }
}
