package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.model.Result;
import java.time.Duration;

/** A total outage under 5,000 requests with a fallback, which is down too if the task can degrade. */
record Failover(String name, boolean degrades) implements Drill {
    @Override
    public Setup setup() {
        return Models.model(name, "")
                .and(Models.model(spare(), ""))
                .task(
                        name,
                        "models: [" + name + ", " + spare() + "]" + (degrades ? ", degrade: {message: Later.}" : ""));
    }

    @Override
    public Verdict run(Testbed testbed) {
        Requests requests = Requests.of(name);
        testbed.provider().play(name, Models.DOWN.script());
        testbed.provider().play(spare(), (degrades ? Models.DOWN : Models.UP).script());
        Batch during = testbed.load().burst(requests, 5_000).awaitAnswers();

        testbed.provider().play(name, Models.UP.script());
        testbed.provider().play(spare(), Models.UP.script());
        // A probe needs a request to carry it, and the ramp needs traffic.
        testbed.load().stream(requests, 20, Models.REOPEN_FOR.multipliedBy(2));
        Batch after = testbed.load().stream(requests, 20, Duration.ofSeconds(2)).awaitAnswers();
        long primary = after.answers().stream()
                .filter(answer -> answer.status() == Result.Status.SUCCESS && name.equals(answer.model()))
                .count();
        return Verdict.of(
                Targets.allEnd(degrades ? Result.Status.DEGRADED : Result.Status.SUCCESS, during),
                Finding.of(
                        "traffic returns to the primary by itself",
                        primary == after.size(),
                        "%d of %d, two probe intervals on",
                        primary,
                        after.size()));
    }

    private String spare() {
        return name + "-spare";
    }
}
