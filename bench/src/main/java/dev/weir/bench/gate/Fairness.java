package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.model.Result;
import java.time.Duration;

/** One tenant has 50,000 requests waiting for 20 calls a second, and another sends 10. The backlog is left behind. */
record Fairness(String name) implements Drill {
    @Override
    public Setup setup() {
        return Models.alone(name, "requests_per_minute: 1200");
    }

    @Override
    public Verdict run(Testbed testbed) {
        testbed.provider()
                .play(
                        name,
                        Models.UP
                                .withRequestLimit(1_200, Duration.ofMinutes(1))
                                .withLimitHeaders(false)
                                .script());
        Requests bulk = Requests.of(name).from("bulk");
        Batch backlog = testbed.load().burst(bulk, 50_000);
        testbed.collector().awaitAccepted();
        // Those that were answered meanwhile are replaced.
        Batch refill = testbed.load().burst(bulk, backlog.answers().size() + 200);
        testbed.collector().awaitAccepted();
        int waiting = backlog.size()
                - backlog.answers().size()
                + refill.size()
                - refill.answers().size();

        Batch few = testbed.load().burst(bulk.from("few"), 10).awaitAnswers();
        long succeeded = few.count(Result.Status.SUCCESS);
        double slowestMs = few.latencyMs(1);
        return Verdict.of(Finding.of(
                "the 10 are answered within 2 s",
                succeeded == few.size() && slowestMs <= 2_000,
                "%d in %.2f s, past %,d waiting",
                succeeded,
                slowestMs / 1e3,
                waiting));
    }
}
