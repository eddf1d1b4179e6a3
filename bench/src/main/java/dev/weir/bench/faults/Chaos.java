package dev.weir.bench.faults;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Mixed provider faults, kills at random times, a broker restart, a frozen instance and a deleted state folder. */
public final class Chaos {
    private static final String TASK = "unreliable";
    private static final Setup SETUP = Echo.setup(
            TASK,
            "price: {input: 1, output: 1}, max_output_tokens: 100, circuit: {probe_after: 2s, reopen_for: 3s}",
            "retry: {max_attempts: 5, base_delay: 500ms}, max_cost_usd: " + Echo.MAX_COST_USD);
    private static final Requests REQUESTS = Requests.of(TASK).sized(200);
    private static final Duration PAST_THE_SESSION = Duration.ofSeconds(25);

    private Chaos() {}

    public static List<Finding> run(Path jar, long seed, int requests, int kills) throws IOException {
        var random = new Random(seed);
        List<Blow> blows = new ArrayList<>(List.of(Blow.BROKER, Blow.FREEZE, Blow.KILL_AND_WIPE));
        blows.addAll(Collections.nCopies(kills - 1, Blow.KILL));
        Collections.shuffle(blows, random);
        try (var trial = new Trial(jar, SETUP, 2)) {
            trial.play(TASK, Conduct.unreliable(new Random(seed)).taking(Duration.ofSeconds(1)));
            for (int round = 0; round < blows.size(); round++) {
                // Each blow lands on work that has begun.
                int share = (requests + round) / blows.size();
                long before = trial.callsTo(TASK);
                trial.send(REQUESTS, share);
                trial.awaitCalls(TASK, before + share / 2);
                Wait.pass(Duration.ofMillis(random.nextInt(1_000)));
                strike(trial, blows.get(round), random.nextInt(2));
            }
            return trial.conclude(evidence -> {
                long lost = evidence.attempts(Outcome.LOST);
                long succeeded = evidence.finalsOf(TASK)
                        .filter(result -> result.status() == Result.Status.SUCCESS)
                        .count();
                return List.of(Finding.of(
                        "the kills catch calls in flight",
                        lost > 0,
                        "%,d lost; of %,d requests, %,d succeeded and %,d met their cost cap",
                        lost,
                        requests,
                        succeeded,
                        evidence.finals()
                                .filter(result -> result.failureReason() == FailureReason.BUDGET_EXCEEDED)
                                .count()));
            });
        }
    }

    private enum Blow {
        KILL,
        KILL_AND_WIPE,
        FREEZE,
        BROKER
    }

    private static void strike(Trial trial, Blow blow, int victim) throws IOException {
        Fleet fleet = trial.fleet();
        switch (blow) {
            case BROKER ->
                trial.blow("Restarting the broker", () -> trial.testbed().withoutBroker(() -> {}));
            case FREEZE -> trial.blow("Freezing instance " + victim, () -> fleet.freeze(victim, PAST_THE_SESSION));
            case KILL ->
                trial.blow("Killing instance " + victim, () -> {
                    fleet.kill(victim);
                    fleet.start(victim);
                });
            case KILL_AND_WIPE ->
                trial.blow("Killing instance " + victim + " and deleting its state", () -> {
                    fleet.kill(victim);
                    fleet.deleteState(victim);
                    fleet.start(victim);
                });
        }
    }
}
