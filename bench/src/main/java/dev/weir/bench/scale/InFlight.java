package dev.weir.bench.scale;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Evidence;
import dev.weir.bench.promise.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** How many calls one instance with 1 GB of heap and 4 partitions has running at once. */
public final class InFlight {
    private static final int TARGET = 15_000;
    private static final int REQUESTS = 20_000;
    private static final Duration CALL = Duration.ofSeconds(40);

    private InFlight() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, Plain.SETUP, 1)) {
            trial.play(Plain.TASK, Conduct.INSTANT.taking(CALL));
            trial.flood(() -> {
                trial.send(Plain.REQUESTS, REQUESTS);
                trial.awaitCalls(Plain.TASK, TARGET / 2);
            });
            trial.awaitCalls(Plain.TASK, REQUESTS);
            long megabytes = new Meters(trial.fleet().process(0)).peakMegabytes();
            return trial.conclude(evidence -> {
                List<Evidence.Call> calls = evidence.callsTo(Plain.TASK);
                long firstEnd = calls.getFirst().at() + CALL.toMillis();
                long running =
                        calls.stream().filter(call -> call.at() < firstEnd).count();
                return List.of(Finding.of(
                        "15,000 calls are in flight",
                        running >= TARGET,
                        "%,d, in a process of %,d MB",
                        running,
                        megabytes));
            });
        }
    }
}
