package dev.weir.bench.faults;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The broker is gone for longer than every timeout of Kafka's clients, while calls end and requests wait. */
public final class BrokerAway {
    private static final String TASK = "waits";
    private static final int REQUESTS = 1_000;
    private static final Duration AWAY = Duration.ofSeconds(140);

    private BrokerAway() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, Echo.setup(TASK, "limits: {concurrency: 500}", ""), 1)) {
            trial.play(TASK, Conduct.INSTANT.taking(Duration.ofSeconds(10)));
            trial.send(Requests.of(TASK), REQUESTS);
            trial.awaitCalls(TASK, REQUESTS / 4);
            trial.blow(
                    "Stopping the broker for " + AWAY.toSeconds() + " s",
                    () -> trial.testbed().withoutBroker(() -> Wait.pass(AWAY)));
            String said = trial.fleet()
                    .output(0)
                    .lines()
                    .filter(line -> line.contains("No Kafka broker answers"))
                    .findFirst()
                    .orElse("");
            return trial.conclude(evidence -> {
                int calls = evidence.callsTo(TASK).size();
                return List.of(
                        new Finding("the instance says what is wrong", !said.isEmpty(), said),
                        Finding.of(
                                "no call is repeated",
                                calls == REQUESTS,
                                "%,d calls for %,d requests",
                                calls,
                                REQUESTS));
            });
        }
    }
}
