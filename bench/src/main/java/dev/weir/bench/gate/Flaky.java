package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.simulator.Fault;
import java.time.Duration;

/** Failures come back at once and successes late, so that the first news of any period is all bad. */
record Flaky(String name) implements Drill {
    private static final Duration LENGTH = Duration.ofSeconds(15);

    @Override
    public Setup setup() {
        return Models.alone(name, "");
    }

    @Override
    public Verdict run(Testbed testbed) {
        testbed.provider()
                .play(
                        name,
                        Models.UP
                                .withLatency(Duration.ofSeconds(2))
                                .withFault(Fault.SERVER_ERROR, 0.1)
                                .script());
        Batch batch = testbed.load().stream(Requests.of(name), 500, LENGTH).awaitAnswers();
        long reached = testbed.provider()
                        .calls(name)
                        .before(batch.startedAt().plus(LENGTH))
                        .count()
                / LENGTH.toSeconds();
        int openings = testbed.collector().openings(name).size();
        return Verdict.of(Finding.of(
                "the circuit never opens",
                openings == 0 && batch.isDone(),
                "%d openings at %d calls/s; %,d of %,d ended",
                openings,
                reached,
                batch.answers().size(),
                batch.size()));
    }
}
