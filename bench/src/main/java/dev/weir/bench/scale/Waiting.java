package dev.weir.bench.scale;

import com.google.common.base.Stopwatch;
import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A million requests wait behind an open circuit, each with a timer, while other work goes on. Then they all succeed. */
public final class Waiting {
    private static final String DOWN = "down";
    private static final String EXPIRING = "expiring";
    private static final Duration DEADLINE = Duration.ofSeconds(10);
    private static final Setup SETUP = Plain.SETUP
            .and(Echo.setup(DOWN, "circuit: {probe_after: 5s, reopen_for: 5s}", ""))
            .and(Echo.task(EXPIRING, DOWN, "max_latency_ms: " + DEADLINE.toMillis()));
    private static final int BURST = 100_000;
    private static final long MOST_MEGABYTES = 2_000;

    private Waiting() {}

    public static List<Finding> run(Path jar, int waiting) throws IOException {
        try (var trial = new Trial(jar, SETUP, 1)) {
            Plain.warmUp(trial);
            double before = Plain.seconds(trial, Plain.REQUESTS, BURST);

            trial.play(DOWN, Conduct.DOWN);
            trial.send(Requests.of(DOWN), 10);
            trial.testbed().collector().awaitOpening(DOWN);
            trial.flood(() -> {
                trial.send(Requests.of(DOWN).sized(2_048), waiting);
                // Partitions are read in order, so these are answered when all before them are parked.
                trial.send(Plain.REQUESTS, 100).awaitAnswers();
            });
            Batch timers = trial.testbed().load().stream(Requests.of(EXPIRING), 1_000, Duration.ofSeconds(30))
                    .awaitAnswers();
            // A timer is set when its request is accepted, so the wait in the requests topic is no part of its
            // lateness.
            double late = timers.quantileMs(0.99, Batch.Answer::sinceAccepted) - DEADLINE.toMillis();
            double sinceSent = timers.latencyMs(0.99) - DEADLINE.toMillis();
            double kept = before / Plain.seconds(trial, Plain.REQUESTS, BURST);

            trial.play(DOWN, Conduct.INSTANT);
            Stopwatch draining = Stopwatch.createStarted();
            long calls = trial.callsTo(DOWN) + waiting;
            Wait.whileGrowing(() -> trial.callsTo(DOWN), () -> trial.callsTo(DOWN) >= calls);
            long drained = draining.elapsed().toSeconds();
            long megabytes = new Meters(trial.fleet().process(0)).peakMegabytes();
            return trial.conclude(evidence -> {
                long succeeded = evidence.finalsOf(DOWN)
                        .filter(result -> result.status() == Result.Status.SUCCESS)
                        .count();
                long expired = evidence.finalsOf(EXPIRING)
                        .filter(result -> result.failureReason() == FailureReason.DEADLINE_EXCEEDED
                                && result.latencyMs() >= DEADLINE.toMillis())
                        .count();
                return List.of(
                        Finding.of(
                                "with 1 GB of heap, the process stays under 2 GB",
                                megabytes < MOST_MEGABYTES,
                                "%,d MB with %,d waiting",
                                megabytes,
                                waiting),
                        Finding.of(
                                "timers due at 1,000/s fire within 250 ms at p99",
                                late <= 250 && expired == timers.size(),
                                "%.0f ms from due to read, or %.0f ms counted from sending; %,d expired, none early",
                                late,
                                sinceSent,
                                expired),
                        Finding.of(
                                "a healthy model keeps four fifths of its throughput",
                                kept >= 0.8,
                                "%.0f%%",
                                100 * kept),
                        Finding.of(
                                "all succeed after the outage",
                                succeeded >= waiting,
                                "%,d in %d s",
                                succeeded,
                                drained));
            });
        }
    }
}
