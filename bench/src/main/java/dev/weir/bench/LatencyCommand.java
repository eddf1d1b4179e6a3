package dev.weir.bench;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.client.Topic;
import dev.weir.model.Result;
import dev.weir.simulator.Scenario;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "latency", description = "Measure topic-to-topic time on one instance with an instant provider.")
final class LatencyCommand implements Callable<Integer> {
    private static final int PER_SECOND = 100;
    private static final int PROMPT_CHARS = 2_048;
    private static final Duration MEASURED = Duration.ofSeconds(30);
    private static final String TASK = "extract";

    // No key of the gate's is used, so that builds without one can be measured too.
    private static final Setup SETUP = Setup.EMPTY.model(TASK, "").task(TASK, """
            models: extract, schema: {type: object, required: [vendor, total], \
            properties: {vendor: {type: string}, total: {type: number}}}""");

    @Mixin
    JarOption jar = new JarOption();

    @Override
    public Integer call() throws Exception {
        try (var testbed = new Testbed(jar.path(), SETUP, 1, Set.of(Topic.RESULTS))) {
            testbed.provider()
                    .play(
                            TASK,
                            Scenario.HEALTHY
                                    .withAnswer("{\"vendor\":\"Acme\",\"total\":12.5}")
                                    .script());
            Requests requests = Requests.of(TASK).sized(PROMPT_CHARS);
            // The burst gets the code compiled, and the stream lets the pipeline settle at the measured rate.
            testbed.load().burst(requests, 5_000).awaitAnswers();
            testbed.load().stream(requests, PER_SECOND, Duration.ofSeconds(10)).awaitAnswers();

            Batch batch = testbed.load().stream(requests, PER_SECOND, MEASURED).awaitAnswers();
            long failed = batch.size() - batch.count(Result.Status.SUCCESS);
            System.out.printf(
                    Locale.ROOT,
                    "%,d requests at %d/s, %d failed: median %.1f ms, p99 %.1f ms%n",
                    batch.size(),
                    PER_SECOND,
                    failed,
                    batch.latencyMs(0.5),
                    batch.latencyMs(0.99));
            return failed == 0 ? 0 : 1;
        }
    }
}
