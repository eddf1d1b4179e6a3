package dev.weir.bench.agents;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import dev.weir.bench.harness.Batch;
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
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.policy.protocol.RunMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Approvals that wait must cost other work next to nothing, and run only when they are given. */
public final class Approvals {
    private static final String PLAIN = "plain";
    private static final String TASK = "refund";
    private static final int SAMPLE = 100;
    /** Under full load the compiler needs over a minute for Weir's code, however small the bursts are. */
    private static final Duration WARM_UP = Duration.ofSeconds(90);

    private static final int MOST_WARM_UPS = 8;
    /** A burst that beats all before it by this much shows that the compiler is still at work. */
    private static final double CLIMBING = 1.03;

    private final Testbed testbed;
    private final Shop shop;
    private final Outcomes outcomes;

    private Approvals(Testbed testbed, Shop shop, Outcomes outcomes) {
        this.testbed = testbed;
        this.shop = shop;
        this.outcomes = outcomes;
    }

    public static List<Finding> run(Path jar, int pending, int burst) throws IOException {
        var shop = new Shop();
        try (var tools = new ToolServer(Duration.ZERO, shop::serve);
                var testbed = new Testbed(jar, setup(tools), 1, Set.of(Topic.RESULTS));
                var outcomes = new Outcomes(testbed.cluster(), TASK)) {
            return Verdict.of(testbed, () -> new Approvals(testbed, shop, outcomes).drill(pending, burst));
        }
    }

    private static Setup setup(ToolServer tools) {
        return Echo.setup(PLAIN, "", "")
                .and(Echo.setup(TASK, "", "tools: [" + Shop.CHARGE + "]"))
                .and(tools.setup(Shop.CHARGE, "approval: true"));
    }

    private List<Finding> drill(int pending, int burst) {
        testbed.provider().play(PLAIN, call -> Echo.answer(Echo.requestId(call)));
        testbed.provider().play(TASK, new Planner(List.of(List.of(Shop.CHARGE)), Echo::answer));
        warmUp(burst);
        double before = steadyRate(burst);
        System.err.println("  Opening " + pending + " cases");
        testbed.load().burst(Requests.of(TASK).sized(2_048), pending).awaitAnswers();
        double after = steadyRate(burst);

        // A case never opens again, so those that are open now were so throughout.
        List<Result> cases = outcomes.openCases().stream()
                .filter(open -> open.failureReason() == FailureReason.APPROVAL_REQUIRED)
                .toList();
        int ended = outcomes.finals().size();
        int calls = shop.log().size();
        return List.of(
                Finding.of(
                        "the approvals are pending, and none has run",
                        cases.size() == pending && ended == 0 && calls == 0,
                        "%,d open cases, %,d final results, %,d calls to the tool",
                        cases.size(),
                        ended,
                        calls),
                Finding.of(
                        "plain requests keep four fifths of their throughput",
                        after >= 0.8 * before,
                        "%.0f%%: %,.0f/s against %,.0f/s",
                        100 * after / before,
                        after,
                        before),
                approveSample(cases));
    }

    /** A cold baseline would flatter what follows. */
    private void warmUp(int burst) {
        Stopwatch watch = Stopwatch.createStarted();
        while (watch.elapsed().compareTo(WARM_UP) < 0) {
            var _ = rate(burst);
        }
    }

    /** The median of three bursts, once the rate has stopped climbing. */
    private double steadyRate(int burst) {
        double best = 0;
        for (int warmUps = 1; warmUps <= MOST_WARM_UPS; warmUps++) {
            double rate = rate(burst);
            if (rate <= CLIMBING * best) {
                break;
            }
            best = Math.max(best, rate);
        }
        return Quantiles.median().compute(rate(burst), rate(burst), rate(burst));
    }

    private double rate(int burst) {
        Batch batch =
                testbed.load().burst(Requests.of(PLAIN).sized(2_048), burst).awaitAnswers();
        if (batch.count(Result.Status.SUCCESS) != burst) {
            throw new IllegalStateException(
                    batch.count(Result.Status.SUCCESS) + " of " + burst + " plain requests succeeded");
        }
        double rate = burst
                * 1e9
                / Duration.between(batch.startedAt(), batch.drainedAt().orElseThrow())
                        .toNanos();
        System.err.printf(Locale.ROOT, "  %,.0f/s%n", rate);
        return rate;
    }

    private Finding approveSample(List<Result> cases) {
        // At most half, so that there are others to stay as they are.
        int size = Math.min(SAMPLE, cases.size() / 2);
        List<Result> sample = IntStream.range(0, size)
                .mapToObj(index -> cases.get(index * (cases.size() / size)))
                .toList();
        Reviewer.decide(testbed.cluster(), sample, RunMessage.Action.APPROVE);
        Wait.inTime(() -> outcomes.finals().size() >= size);
        Wait.pass(Verdict.QUIET);

        List<String> approved = sample.stream().map(Result::requestId).sorted().toList();
        List<String> ran = shop.log().stream()
                .map(call -> call.arguments().request())
                .sorted()
                .toList();
        List<String> succeeded = outcomes.finals().stream()
                .filter(result -> result.status() == Result.Status.SUCCESS)
                .map(Result::requestId)
                .sorted()
                .toList();
        int open = outcomes.openCases().size();
        return Finding.of(
                "exactly the approved calls run",
                size > 0 && ran.equals(approved) && succeeded.equals(approved) && open == cases.size() - size,
                "%,d approved, %,d ran, %,d succeeded, %,d still open",
                size,
                ran.size(),
                succeeded.size(),
                open);
    }
}
