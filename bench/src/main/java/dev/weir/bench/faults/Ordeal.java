package dev.weir.bench.faults;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Evidence;
import dev.weir.bench.promise.Trial;
import dev.weir.model.FailureReason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Many requests of one troublesome kind, and how each of them must end: with {@code reason}, or in success if it is null. */
record Ordeal(
        String name,
        Setup setup,
        Conduct conduct,
        int count,
        Function<String, byte[]> request,
        @Nullable FailureReason reason) {

    /** One after another on one instance, so that a bystander's wait has one cause. */
    static List<Finding> runAll(Path jar, List<Ordeal> ordeals) throws IOException {
        Setup setup = ordeals.stream().map(Ordeal::setup).reduce(Setup.EMPTY, Setup::and);
        try (var trial = new Trial(jar, setup, 1)) {
            Map<Ordeal, Duration> times = new LinkedHashMap<>();
            for (Ordeal ordeal : ordeals) {
                System.err.println("  " + ordeal.name);
                trial.play(ordeal.name, ordeal.conduct);
                Batch batch = trial.testbed().load().stream(ordeal.request, ordeal.count, ordeal.gap());
                Wait.inTime(() -> batch.isDone() || !trial.fleet().crashes().isEmpty());
                times.put(ordeal, Duration.between(batch.startedAt(), Instant.now()));
                trial.fleet().requireAlive();
            }
            return trial.conclude(evidence -> times.entrySet().stream()
                    .map(timed -> timed.getKey().finding(evidence, timed.getValue()))
                    .toList());
        }
    }

    /** Large requests come at 20 MB a second, so that bystanders do not merely queue behind them in the topic. */
    private Duration gap() {
        return Duration.ofNanos(50L * request.apply("0-0").length);
    }

    private Finding finding(Evidence evidence, Duration time) {
        long expected = evidence.finalsOf(name)
                .filter(result -> result.failureReason() == reason)
                .count();
        return Finding.of(
                name + " ends as " + (reason == null ? "success" : reason.label()),
                expected == count,
                "%,d of %,d, in %.1f s",
                expected,
                count,
                time.toMillis() / 1e3);
    }
}
