package dev.weir.bench.faults;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One instance, then three, each restarted in turn, then one again, all under calls that take 20 s. */
public final class Rolling {
    private static final String TASK = "slow";

    private Rolling() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, Echo.setup(TASK, "", ""), 1)) {
            trial.play(TASK, Conduct.INSTANT.taking(Duration.ofSeconds(20)));
            var done = new AtomicBoolean();
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    trial.testbed().load().stream(Requests.of(TASK), 50, Duration.ofSeconds(2));
                }
            });
            try {
                trial.awaitCalls(TASK, 200);
                trial.deploy("Scaling from 1 to 3, restarting each, and scaling to 1", () -> roll(trial.fleet()));
            } finally {
                done.set(true);
            }
            load.join();
            return trial.conclude(evidence -> {
                int calls = evidence.callsTo(TASK).size();
                long requests = evidence.finalsOf(TASK).count();
                return List.of(Finding.of(
                        "no call is repeated", calls == requests, "%,d calls for %,d requests", calls, requests));
            });
        }
    }

    private static void roll(Fleet fleet) throws IOException {
        fleet.start(1);
        fleet.start(2);
        fleet.awaitBalance();
        for (int instance = 0; instance < 3; instance++) {
            fleet.stop(instance);
            fleet.start(instance);
            fleet.awaitBalance();
        }
        fleet.stop(0);
        fleet.stop(1);
    }
}
